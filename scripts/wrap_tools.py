"""Writes the `job_*` tools as `mcp-jobs wrap` lists them: `python -m scripts.wrap_tools`.

`wrap` lists tools before it has loaded the SDK, so it reads them from this file. They are shorter than a job server's,
since a host puts them in the model's context once for each wrapped server.
"""

import json
from pathlib import Path

from mcp_jobs import wrap
from mcp_jobs.server.job_tool import job_tool
from mcp_jobs.server.tools.control_tools import CONTROL_TOOLS

FILE = Path(wrap.__file__).with_name("job_tools.json")
FOR_PARTIAL_RESULTS = {"job_wait": ["after"], "job_result": ["partials", "until"]}  # a wrapped job has none


def listed(tool):
    wire = tool.describe().model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"output_schema"})
    for name in FOR_PARTIAL_RESULTS.get(tool.name, ()):
        del wire["inputSchema"]["properties"][name]
    return wire


def text():
    widget = job_tool(lambda: None, "any", None, None, None, widget=True).meta(None)
    tools = {name: listed(tool) for name, tool in CONTROL_TOOLS.items() if not tool.gives_way}
    return json.dumps({"tools": tools, "widget": widget}, indent=2) + "\n"


if __name__ == "__main__":
    FILE.write_text(text())
