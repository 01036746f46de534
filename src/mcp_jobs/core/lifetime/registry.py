"""What an app has declared: its handlers, and its own events."""

import re
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

from mcp_jobs.handler.definition.spec import Handler

Model = TypeVar("Model", bound=type[BaseModel])

_EVENT_NAME = re.compile(r"(?!(job|system|resource)\.)[\w-]+(\.[\w-]+)*", re.ASCII)


class Registry:
    def __init__(self) -> None:
        self.handlers: dict[str, Handler] = {}
        self.events: dict[str, type[BaseModel]] = {}

    def declare_event(self, name: str) -> Callable[[Model], Model]:
        if not isinstance(name, str) or not _EVENT_NAME.fullmatch(name) or len(name) > 128:
            raise ValueError(
                'An event is declared as @server.event("order.paid"): words joined by dots, and not under '
                f"job., system. or resource., which are the library's. Got {name!r}."
            )

        def declare(model: Model) -> Model:
            if not (isinstance(model, type) and issubclass(model, BaseModel)):
                raise TypeError(f"The event {name!r} must be a pydantic model; got {model!r}.")
            if name in self.events or model in self.events.values():
                raise ValueError(f"{name!r} or {model.__name__} is declared already. Each event needs its own of both.")
            self.events[name] = model
            return model

        return declare
