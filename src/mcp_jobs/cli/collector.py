"""Tunes Python's garbage collector. Only our own commands do this, since the setting holds for a whole process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

LARGEST_DEFAULT, WHILE_WORKING = 2000, 20_000  # new objects between collections


@contextmanager
def without_collections() -> Iterator[None]:
    """For imports, which make many objects and no garbage. Later collections skip those objects too."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()


def collect_less_often() -> None:
    """At its default pace the collector walks every job in flight again and again. An app's slower pace stands."""
    gc.freeze()
    first, *others = gc.get_threshold()
    if 0 < first <= LARGEST_DEFAULT:
        gc.set_threshold(WHILE_WORKING, *others)
