import pytest

from mcp_jobs import widget_html
from mcp_jobs.server.widget.page import built_in_html


def test_the_built_in_widget_is_under_40_kb():
    assert len(built_in_html().encode()) < 40_000


async def test_an_apps_own_modules_keep_their_scopes_and_their_strings(browser, tmp_path):
    (tmp_path / "words.js").write_text("const own = 'a';\nexport const text = `${own}\n  // </script><!-- /* b */`;")
    (tmp_path / "main.js").write_text(
        "import { h, JobTracker } from 'mcp-jobs'\nimport {\n  text as own,\n} from './words.js';\n"
        "document.body.append(h('pre', {}, own, new JobTracker().apply('unknown', {}) === null && '!'));"
    )
    (tmp_path / "own.css").write_text('pre::after { content: "</style>" } pre { width: 7px }')
    async with await browser.new_page() as page:
        await page.set_content(widget_html(tmp_path / "main.js", tmp_path / "own.css", title="</title>"))
        assert await page.text_content("pre") == "a\n  // </script><!-- /* b */!"
        assert await page.locator("pre").evaluate("(pre) => pre.offsetWidth") == 7
        assert await page.title() == "</title>"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ('import { render } from "preact";', "bundle your script first"),
        ('import * as all from "mcp-jobs";', r"has `import \* as all"),
        ("export default 1;", "has `export default 1;`"),
        ('import { a } from "./main.js";', "import each other"),
    ],
)
def test_what_cannot_be_joined_is_refused_with_the_cure(tmp_path, source, complaint):
    (tmp_path / "main.js").write_text(source)
    with pytest.raises(ValueError, match=complaint):
        widget_html(tmp_path / "main.js")
