"""Brings an argument or an answer back equal, if the app's own code gave it as a Python object.

Its JSON is stored unchanged, for whoever else reads it. A repair is kept beside that, but only if it is needed.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mcp_jobs.model.values.declared import classes_in
from mcp_jobs.model.values.readable import warn_of_change
from mcp_jobs.model.values.repairs import MissingClass, Repairer, Unstorable

REPAIR = "$exact:"  # before an argument's name; only Python objects need one, so never what an MCP caller sent


def keep(given: Any, data: Any, annotation: Any, validate: Callable[[Any], Any], *, secrets: bool = False) -> str:
    """The repair, or "". `data` is the JSON data of `given`. With `secrets`, the repair may hold their text.

    Raises `ValueError` if the value would not come back equal.
    """
    declared = classes_in(annotation)
    try:
        wanted = validate(given)
    except Exception:  # of another type, which only its JSON may fit
        return ""
    with suppress(Exception):  # a validator may raise anything at its serializer's output
        if not Repairer(secrets=secrets).describe(wanted, validate(data), declared):
            return ""
    try:
        repair = Repairer(secrets=secrets).describe(given, data, declared)
    except RecursionError:
        raise Unstorable("it is nested too deeply") from None
    return json.dumps(repair) if repair else ""


def restored(repair: str, data: Any, annotation: Any, what: str) -> Any:
    """The value as it was given, to be validated in place of `data`. Just `data`, if a deploy has changed its type.

    Raises `MissingClass` where no type says what to make of `data`.
    """
    try:
        return Repairer(secrets=True).apply(json.loads(repair), data, classes_in(annotation))
    except MissingClass:
        raise
    except (LookupError, ValueError) as error:
        warn_of_change(what, [""], f"It is read from its JSON alone, as {error}.")
        return data
