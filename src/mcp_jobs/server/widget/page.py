"""A widget's page: one HTML document with its script and its styles inline, as a host allows nothing else."""

import base64
import functools
import gzip
import html
import os
import re
from collections.abc import Iterable
from pathlib import Path

from mcp_jobs.model.wire import Json
from mcp_jobs.server.widget.js_tokens import without_comments
from mcp_jobs.server.widget.modules import joined_modules

BUILT_IN_URI = "ui://mcp-jobs/progress.html"

_HERE = Path(__file__).resolve().parent

_ORIGIN = re.compile(r"https://[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]+)?/?", re.IGNORECASE)


def widget_html(script: str | os.PathLike[str], *stylesheets: str | os.PathLike[str], title: str = "Job") -> str:
    """The self-contained page of an app's own widget, to serve as a `ui://` resource.

    `script` is the path of an ES module. It may use `import { name } from` with `"mcp-jobs"` or a relative path,
    and `export` before a `function`, `class` or `const`. The `stylesheets` follow the built-in ones.
    Raises `ValueError` for a script that would not mean the same in the page.
    """
    return _page(joined_modules(Path(script)), stylesheets, title)


def built_in_html() -> str:
    """The page of `widget=True`. Its script travels compressed, to keep the page under 40 kB."""
    return _page(_built_in_script(), (), "Job progress")


@functools.cache
def _built_in_script() -> str:
    script = without_comments(joined_modules(_HERE / "built_in.js"))
    packed = base64.b64encode(gzip.compress(script.encode(), mtime=0)).decode()
    return f'{joined_modules(_HERE / "unpack.js")}$module0.run("{packed}");'


def _page(code: str, stylesheets: Iterable[str | os.PathLike[str]], title: str) -> str:
    sheets = [_HERE / "widget.css", _HERE / "content.css", *map(Path, stylesheets)]
    style = "\n".join(sheet.read_text(encoding="utf-8-sig") for sheet in sheets)
    style = re.sub(r"<(?=/style)", r"\\3C ", style, flags=re.IGNORECASE)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html.escape(title)}</title><style>{style}</style></head>"
        f'<body><script type="module">{code}</script></body></html>\n'
    )


def widget_meta(domain: str | None = None) -> Json:
    """The `meta` of a widget's resource, for a page that uses no network. ChatGPT asks a submitted app for `domain`."""
    if domain is not None and not (isinstance(domain, str) and _ORIGIN.fullmatch(domain)):
        raise ValueError(
            f'A widget\'s domain is an origin of yours, such as "https://app.example.com"; got {domain!r}.'
        )
    return {
        "ui": {"prefersBorder": True, "csp": {"connectDomains": [], "resourceDomains": []}},
        "openai/widgetPrefersBorder": True,
        "openai/widgetCSP": {"connect_domains": [], "resource_domains": []},
        # Not `ui.domain`: each host wants another form of it, and Claude draws no widget that has a wrong one.
        **({"openai/widgetDomain": domain.rstrip("/")} if domain else {}),
    }
