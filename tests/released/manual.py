"""Narrows a surface to what a release's manual shows, since only that is promised to programs."""

import re

from pydantic.alias_generators import to_camel

FOR_CONTRIBUTORS = "architecture.md"
# The manual has programs read these, and never construct them.
ONLY_READ = {
    f"python mcp_jobs.{name}" for name in ("Event", "JobEvent", "Snapshot", "InputFile", "JobCanceled", "CommandResult")
}
# The manual says that `job` takes all of `tool`'s arguments, without naming them.
TOOL_ARGUMENTS = {"annotations", "description", "icons", "meta", "structured_output"}


def manual_of(checkout):
    pages = [checkout / "README.md", *checkout.glob("docs/*.md")]
    return "\n".join(page.read_text("utf-8") for page in pages if page.name != FOR_CONTRIBUTORS)


def narrowed(surface, manual):
    """Schemas and commands stay whole, as `tools/list`, `mcp-jobs schema` and `--help` show them to users."""
    code = "\n".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))
    words = {*re.findall(r"\w+", code)} | TOOL_ARGUMENTS

    def is_shown(name):
        return not name.isidentifier() or name.startswith("__") or name in words or to_camel(name) in words

    kept = {}
    for name, entry in surface.items():
        kind, _, path = name.partition(" ")
        if kind == "python" and is_shown(path.rpartition(".")[2]):
            kept[name] = {key: value for key, value in entry.items() if key != "parameters"}
            if "parameters" in entry and name not in ONLY_READ:
                kept[name]["parameters"] = _shown_parameters(entry["parameters"], is_shown)
        elif kind == "word":
            kept |= {name: entry} if re.search(rf"{path}\b", code) else {}
        elif kind != "python" and (kind != "route" or path.split()[-1] in re.sub(r"{\w+}", "{}", code)):
            kept[name] = entry
    return kept


def _shown_parameters(parameters, is_shown):
    """A required parameter whose name is never shown is promised only by its position."""
    kept = {}
    for name, entry in parameters.items():
        if is_shown(name):
            kept[name] = entry
        elif entry.get("required"):
            kept[f"argument {entry['position'] + 1}" if "position" in entry else name] = entry
    return kept
