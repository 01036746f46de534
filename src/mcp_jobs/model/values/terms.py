"""The names that a signature understands, and those of them that a call uses. Validation drops any other.

A term is a parameter's key, or `holder.key` for a field at any depth, so that a recursive type has only so many.
"""

import dataclasses
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from mcp_jobs.model.values.declared import classes_in, hints_of, keys_of


def terms_of(annotations: Mapping[str, Any]) -> frozenset[str]:
    terms, left, seen = {*annotations}, [*annotations.items()], set[tuple[str, type]]()
    while left:
        holder, annotation = left.pop()
        for cls in classes_in(annotation):
            if (holder, cls) in seen:
                continue
            seen.add((holder, cls))
            if getattr(cls, "__pydantic_root_model__", False):
                left.append((holder, hints_of(cls)["root"]))
                continue
            fields = [*_fields_of(cls)]
            terms.update(f"{holder}.{key}" for key, _ in fields)
            left += fields
    return frozenset(terms)


def terms_used(arguments: Mapping[str, Any], known: Collection[str]) -> list[str]:
    used = {key for key in arguments if key in known}
    nested = [key for key in used if isinstance(arguments[key], dict | list)]
    # A large argument often has no fields to find, as in a list of plain dictionaries.
    left = [(key, arguments[key]) for key in nested if any(term.startswith(f"{key}.") for term in known)]
    while left:
        holder, value = left.pop()
        if isinstance(value, list):
            left += [(holder, item) for item in value if isinstance(item, dict | list)]
        elif isinstance(value, dict):
            for key, item in value.items():
                if is_field := (term := f"{holder}.{key}") in known:
                    used.add(term)
                if isinstance(item, dict | list):
                    left.append((key if is_field else holder, item))
    return sorted(used)


def _fields_of(cls: type) -> Iterator[tuple[str, Any]]:
    if fields := getattr(cls, "__pydantic_fields__", None):
        yield from ((key, field.annotation) for name, field in fields.items() for key in {name, *keys_of(name, field)})
    elif dataclasses.is_dataclass(cls) or issubclass(cls, dict | tuple):
        yield from hints_of(cls).items()
