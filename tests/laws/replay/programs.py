"""What all operations have in common, and the rule for where in a program each may stand."""

from dataclasses import dataclass, replace

from mcp_jobs import JobError


@dataclass(frozen=True)
class Place:
    """Where an operation stands. What `fits` there keeps a program one that a correct library can replay and end."""

    has_threads: bool = False
    is_main: bool = True
    is_guarded: bool = False
    in_step: bool = False
    in_race: bool = False
    reaches_top: bool = True  # whether what is raised here is sure to end the attempt

    def but(self, **changes):
        return replace(self, **changes)


@dataclass(frozen=True)
class Operation:
    key: str
    blocks: tuple = ()
    """The sequences of operations inside this one."""

    def fits(self, place):
        return True

    def place_of(self, index, place):
        """The place of the block at `index`."""
        return place

    def ends_in_journal(self):
        """Whether the library decides when this ends. A race that a plain await decides cannot be replayed."""
        return False

    def simpler(self):
        """Variants of this operation for the shrinker to try."""
        return []

    async def play(self, line):
        raise NotImplementedError

    def show(self, page):
        raise NotImplementedError


def is_fair(block, place):
    return all(
        operation.fits(place)
        and all(is_fair(inner, operation.place_of(index, place)) for index, inner in enumerate(operation.blocks))
        for operation in block
    )


@dataclass(frozen=True)
class Journalled(Operation):
    """A step or a wait. A subclass gives `perform` and `source`."""

    fails: str = "never"  # or "at first", or "always"

    def fits(self, place):
        return not place.in_step and (place.is_guarded or self.fails != "always")

    def ends_in_journal(self):
        return True

    def simpler(self):
        return [replace(self, fails="never")] if self.fails != "never" else []

    def is_final(self, value):
        """Whether `value` holds from the moment it is seen, even if the handler builds nothing on it."""
        return True

    async def play(self, line):
        attempt, key = line.attempt, self.key + line.turn
        attempt.note("began", key=key, is_main=line.name == "main" and not (line.in_step or attempt.is_blocking))
        try:
            value = await self.perform(line, key)
        except Exception as error:
            error.origin = key
            if not line.in_step:
                line.chose(self.key, self.name_of(error)) if line.is_guarded else attempt.note("ending", key=key)
            raise
        if line.on_end and not line.in_step:
            line.on_end()
        attempt.note("got" if self.is_final(value) else "chose", key=key, value=value)
        return value

    def name_of(self, error):
        return f"raised {error.code if isinstance(error, JobError) else type(error).__name__}"

    def show(self, page):
        page.add(f"seen = {page.wait}job.{self.source(page.key(self.key))}")
