"""A job tool's arguments as a form for the preview, and the form's values as its arguments."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic_core import from_json, to_json

from mcp_jobs.handler.definition.input_file import InputFile
from mcp_jobs.model.errors import JobError, in_words
from mcp_jobs.model.files import read_data_uri
from mcp_jobs.model.forms.check import in_lines, meant, problems_with
from mcp_jobs.model.forms.schema import as_typed, filled_in, flattened, is_flat
from mcp_jobs.model.wire import Json


class Upload(NamedTuple):
    """A file picker in place of a parameter. The text that `read` makes of the file goes to the parameter `into`."""

    into: str
    read: Callable[[bytes], str]
    accept: str
    description: str


@dataclass(frozen=True)
class Presets:
    """What a command has ready for the form, by parameter."""

    values: Json = field(default_factory=dict)
    uploads: Mapping[str, Upload] = field(default_factory=dict)


class ToolForm:
    def __init__(self, input_schema: Json, presets: Presets) -> None:
        self._uploads = presets.uploads
        given = input_schema.get("properties", {})
        defaults = {name: given[name] | {"default": value} for name, value in presets.values.items()}
        form = flattened(input_schema | {"properties": given | defaults})
        fields = {name: self._shown(name, schema) for name, schema in form["properties"].items()}
        self._json = {name for name, schema in fields.items() if schema.get("format") == "json"}
        self.blank = form | {"properties": fields}

    def filled(self, values: Json) -> Json:
        """No page can fill a file picker in."""
        fields = self.blank["properties"]
        return filled_in(self.blank, {name: values[name] for name in values if fields[name].get("format") != "file"})

    def checked(self, sent: Json) -> Json:
        """The values, with each file read. A refusal has a line for each wrong field."""
        values, problems = meant(sent, self.blank), {}
        for name, upload in self._uploads.items():
            if name in values:
                try:
                    values[upload.into] = upload.read(read_data_uri(values.pop(name)).data)
                except JobError as error:
                    problems[name] = " ".join(in_words(error).split())
        if problems := problems | problems_with(values, self.blank):
            raise JobError("invalid_arguments", f"The arguments are not valid.{in_lines(problems)}")
        return values

    def arguments(self, values: Json) -> Json:
        return {name: from_json(value) if name in self._json and value else value for name, value in values.items()}

    def check_file_sizes(self, sent: Json, arguments: Json, limit: int) -> None:
        """A picked file travels inside the arguments, where base64 makes four bytes of three."""
        fields = self.blank["properties"]
        picked = [name for name in fields if fields[name].get("format") == "file" and sent.get(name)]
        if picked and len(to_json(arguments)) > limit:
            problem = (
                f"This file is too large for the preview, which takes about {limit * 0.75 / 1e6:.2g} MB of files in "
                "one call. Pick a smaller one, or raise the server's `Limits(arguments=…)`."
            )
            largest = max(picked, key=lambda name: len(to_json(sent[name])))
            raise JobError("limit_exceeded", f"The arguments are too large.{in_lines({largest: problem})}")

    def by_field(self, reply: Json) -> str:
        """The tool's own refusal, with a line for each field that it names."""
        message: str = reply.get("structuredContent", {}).get("error", {}).get("message") or reply["content"][0]["text"]
        names = "|".join(map(re.escape, self.blank["properties"]))
        message = re.sub(rf"(?:(?<=valid\.)|;) ({names})(?:: |\.(?=\S+: ))", r"\n\1: ", message)
        return message.replace(": Value error, ", ": ")

    def _shown(self, name: str, schema: Json) -> Json:
        labels = {keyword: schema[keyword] for keyword in ("title", "description", "nullable") if keyword in schema}
        if upload := self._uploads.get(name):
            return labels | {
                "type": "string",
                "format": "file",
                "accept": upload.accept,
                "description": upload.description,
            }
        if "download_url" in schema.get("items", schema).get("properties", {}):
            kind = {"type": "array", "items": {"type": "string"}} if "items" in schema else {"type": "string"}
            return labels | kind | {"format": "file", "description": _own_words(schema)}
        if is_flat(schema):
            return schema
        default = {"default": to_json(schema["default"]).decode()} if "default" in schema else {}
        return labels | default | {"type": "string", "format": "json"}


def _own_words(schema: Json) -> str:
    """`InputFile`'s description is of links and paths, which a picker does not take."""
    words: str = schema.get("description", "")
    return "" if words == InputFile.__get_pydantic_json_schema__()["description"] else words


def for_a_view(value: object) -> object:
    """With long integers as text, which a tool reads back. JavaScript would round them, and Refresh would send that."""
    if isinstance(value, dict):
        return {key: for_a_view(item) for key, item in value.items()}
    return [*map(for_a_view, value)] if isinstance(value, list) else as_typed(value, {})
