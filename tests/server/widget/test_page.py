import re
import subprocess

import pytest

from mcp_jobs import widget_html
from mcp_jobs.server.widget.page import built_in_html
from tests.support import needs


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
        ("f();  export { f };", "main.js:1 has `export { f };`"),
        ("\n  export let a = 1;", "main.js:2 has `export let"),
        ("export function* each() {}", r"has `export function\*"),
        ("export const a = 1, { b } = a;", "a `const` of its own"),
        ('import "./other.js";', "use only"),
        ('import { h } from "mcp-jobs" with { type: "json" };', "use only"),
        ('import { nothing } from "mcp-jobs";', "`nothing`, which .* does not export"),
        ('import { default as all } from "mcp-jobs";', "does not export"),
        ('const later = await import("./other.js");', "have no address"),
        ('new URL("a.png", import.meta.url);', "have no address"),
        ("export function f() { f = () => 2; }", "must keep its value"),
        ("export function then() {}", "cannot export `then`"),
        ("const $module0 = 1;", "needs that name"),
        ("String.raw`${1}</script>`;", "cannot stand in a page"),
        ("/(?<!--)a/;", "cannot stand in a page"),
        ("1 </script/.test('');", "cannot stand in a page"),
        ("f(`open);", "is not closed"),
        ("} {", "is not closed"),
    ],
)
def test_what_cannot_be_joined_is_refused_with_the_cure(tmp_path, source, complaint):
    (tmp_path / "main.js").write_text(source)
    with pytest.raises(ValueError, match=complaint):
        widget_html(tmp_path / "main.js")


SAME_AS_MODULES = {
    "several constants": "export const a = [1, 2].at(0, 1), b = `${1, 2}`,\n  c = () => {}\nlet d = 1, e = 2",
    "no semicolons": "export const a = 1 +\n  2, b = typeof\n  a\nlet x = 1, y = 2\nexport const c = {}\nx++, y++",
    "statements in strings": 'export const a = `\nexport const z = 1\nimport { h } from "mcp-jobs";\n`, b = 1, c = 2;',
    "statements in comments": "/*\nexport const z = 1\nimport x from 'y'\n*/ export const a = 1, b = 2, c = 3; // `",
    "one line": "let x = 1;export function a(){};export class b{}  export async function c(){}",
    "slashes": "let x = 4; if (x) /['`(]/.test(x); export const a = x++ / 2 / 1, b = /[/}]\\//g, c = (x) / 5 // '",
    "keywords as names": "const o = { import: 1, export: 2, in: 6 }; export const a = o.import, b = o.in / 2, c = 1",
    "ends of elements": r"export const a = '\</script>\\<!--', b = `${`</SCRIPT>`}<!--`, c = /<!--/.test('<!--');",
    "a NUL": "export const a = '\0', b = 1, c = 2; // </script>",
    "a hashbang": "#!/usr/bin/env node\nexport const a = 1, b = 2, c = 3;",
}
MAIN = """console.log(a, b, typeof third, Object.is(third, 3));
  import{a, // the first
  b,c as third,}from'./parts.js'
"""


@pytest.mark.parametrize("kind", SAME_AS_MODULES)
def test_a_joined_script_does_what_its_modules_do(tmp_path, kind):
    def printed_by(name):
        return subprocess.run([needs.program("node"), name], cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout

    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "parts.js").write_text(SAME_AS_MODULES[kind])
    (tmp_path / "main.js").write_text(MAIN)
    script = re.search(r'<script type="module">(.*?)</script', widget_html(tmp_path / "main.js"), re.S | re.I)[1]
    (tmp_path / "joined.js").write_text(script)
    assert "<!--" not in script and "\0" not in script
    assert printed_by("joined.js") == printed_by("main.js")
