"""A wrapped tool's output schema, widened in a few words so that it also admits a job's snapshot."""

from collections import Counter
from itertools import count
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from mcp_jobs.model.basics import Json
from mcp_jobs.wrap.messages import without

# This arm needs `properties`. FastMCP's client then makes a class of it, and does not read the server's own value as a
# snapshot.
SNAPSHOT = {"type": "object", "properties": {"jobId": {"type": "string"}}, "required": ["jobId"]}
FASTMCP_WRAPS = "x-fastmcp-wrap-result"
AT_THE_ROOT = ("$schema", "$id", "$defs", "definitions", "$vocabulary")
OF_DATA = ("const", "enum", "default", "examples")
OF_NAMES = ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")
WORTH_A_NAME = 3  # references to one place; with fewer, a name takes more room than it saves


def admitting_a_snapshot(schema: Json) -> Json:
    """A schema that admits either, with the references into the server's schema rewritten for its new place."""
    stays = [name for name in schema if name in AT_THE_ROOT or name.startswith("x-")]
    if schema.get(FASTMCP_WRAPS) and "additionalProperties" not in schema:
        stays.append("properties")  # FastMCP's client looks for `result` at the root, and a snapshot has none
    root = str(schema.get("$id", "")).removesuffix("#")
    try:
        followed = _Mover(root, stays).moved(schema)
    except (ValueError, RecursionError):  # an `$id` that is no URI, or a depth that no validator would follow
        followed = schema
    kept = {name: value for name, value in followed.items() if name in stays or name == "$defs"}
    kept |= {"type": "object"} if schema.get("type") == "object" else {}
    return kept | {"anyOf": [without(followed, "$defs", *stays), SNAPSHOT]}


class _Mover:
    def __init__(self, root: str, stays: list[str]) -> None:
        self._root, self._stays = root, stays
        self._uses: Counter[str] = Counter()
        self._names: dict[str, str] = {}

    def moved(self, schema: Json) -> Json:
        """Each reference to what has moved gets longer, so a place that many point to gets a short name in `$defs`."""
        followed: Json = self.schema(schema, self._root)
        popular = [pointer for pointer, uses in self._uses.items() if uses >= WORTH_A_NAME]
        if not popular or not isinstance(taken := schema.get("$defs", {}), dict):
            return followed
        self._names = dict(zip(popular, (name for name in map(str, count()) if name not in taken), strict=False))
        followed = self.schema(schema, self._root)
        aliases = {name: {"$ref": f"#/anyOf/0{pointer}"} for pointer, name in self._names.items()}
        return {**followed, "$defs": followed.get("$defs", {}) | aliases}

    def schema(self, value: Any, base: str) -> Any:
        """`base` is the `$id` against which a reference in this place is resolved."""
        if isinstance(value, list):
            return [self.schema(item, base) for item in value]
        if not isinstance(value, dict):
            return value
        if isinstance(own := value.get("$id"), str) and not own.startswith("#"):
            base = urldefrag(urljoin(base, own) if own != base else own).url
        return {name: self._keyword(name, item, base) for name, item in value.items()}

    def _keyword(self, name: str, value: Any, base: str) -> Any:
        if name == "$ref" and isinstance(value, str):
            return self._reference(value, base)
        if name in OF_NAMES and isinstance(value, dict):
            return {key: self.schema(item, base) for key, item in value.items()}
        return value if name in OF_DATA else self.schema(value, base)

    def _reference(self, reference: str, base: str) -> str:
        document, _, pointer = reference.partition("#")
        is_into_root = (urljoin(base, document) if document else base) == self._root
        if is_into_root and pointer.startswith("/") and unquote(pointer).split("/")[1] not in self._stays:
            self._uses[pointer] += 1
            name = self._names.get(pointer)
            return f"{document}#/$defs/{name}" if name else f"{document}#/anyOf/0{pointer}"
        return reference
