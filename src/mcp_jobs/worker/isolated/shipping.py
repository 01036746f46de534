"""Carries a handler to an isolated process, however its file was loaded.

Pickle names a function by its module. But `mcp run` and `fastmcp run` load a file under a name that nothing can
import, and multiprocessing passes over a package's `__main__`. So the function goes with its file.
"""

import importlib
import importlib.util
import inspect
import io
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from mcp_jobs.handler.definition.spec import Signature


def packed(signature: Signature) -> bytes:
    buffer = io.BytesIO()
    _Packer(buffer, signature.fn).dump(signature)
    return buffer.getvalue()


class _Packer(pickle.Pickler):
    def __init__(self, buffer: io.BytesIO, handler: Callable[..., Any]) -> None:
        super().__init__(buffer)
        self._names = getattr(inspect.unwrap(handler), "__globals__", {})

    def reducer_override(self, value: Any) -> Any:
        names, name = self._names, getattr(value, "__qualname__", None)
        if name and names.get(name) is value and value.__module__ == names["__name__"] and "__file__" in names:
            spec = names.get("__spec__")
            return _find, (spec.name if spec else names["__name__"], names["__file__"], name)
        return NotImplemented


def _find(module_name: str, file: str, name: str) -> Any:
    return getattr(_module(module_name, Path(file).resolve()), name)


def _module(name: str, file: Path) -> ModuleType:
    for loaded in (sys.modules["__main__"], sys.modules.get(name)):
        if loaded and Path(getattr(loaded, "__file__", "")).resolve() == file:
            return loaded
    if (spec := importlib.util.find_spec(name)) and Path(spec.origin or "").resolve() == file:
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
