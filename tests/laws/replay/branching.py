"""The operations that hold others: races, gathers, timeouts, caught failures, choices and loops."""

import asyncio
import concurrent.futures
import threading
import zlib
from dataclasses import dataclass, replace

from tests.laws.replay.interpreter import is_planned, leaves, without_loop
from tests.laws.replay.operations import FOR_EVER, Sleep, Step
from tests.laws.replay.programs import Journalled, Operation


def _ends_in_journal(block):
    return bool(block) and block[-1].ends_in_journal()


def _origins(error):
    return sorted(leaf.origin for leaf in leaves(error))


def _caught(error):
    """Where a planned failure came from. Anything else, such as the library's unwinding of a task, is raised."""
    if error is not None and not is_planned(error):
        raise error
    return error and _origins(error)


@dataclass(frozen=True)
class Parallel(Operation):
    """Its `branches` are tasks, or threads in a blocking handler."""

    @property
    def branches(self):
        return self.blocks

    @property
    def catches(self):
        return False

    @property
    def is_race(self):
        return False

    def fits(self, place):
        is_decided_by_journal = all(map(_ends_in_journal, self.branches))
        return not place.in_step and len(self.branches) > 1 and is_decided_by_journal

    def place_of(self, index, place):
        if index >= len(self.branches):
            return place
        return place.but(
            is_main=False,
            is_guarded=place.is_guarded or self.catches,
            in_race=place.in_race or self.is_race,
            reaches_top=place.reaches_top and not (place.in_race or self.catches),
        )

    def ends_in_journal(self):
        return True

    def simpler(self):
        fewer = range(len(self.branches)) if len(self.branches) > 2 else ()
        return [replace(self, blocks=self.blocks[:index] + self.blocks[index + 1 :]) for index in fewer]

    def lines(self, line):
        is_guarded = line.is_guarded or self.catches
        names = (f"{self.key}{line.turn}-{index}" for index in range(len(self.branches)))
        return [line.but(name=name, is_guarded=is_guarded) for name in names]

    def coroutines(self, line):
        async def play(index, branch):
            await branch.play(self.branches[index])
            return index

        return [play(index, branch) for index, branch in enumerate(self.lines(line))]

    def tasks(self, line):
        tasks = [*map(asyncio.create_task, self.coroutines(line))]
        line.attempt.tasks += tasks
        return tasks

    def show_branches(self, page):
        """Defines a function for each branch, and returns their calls."""
        names = [f"{self.key}_{index}" for index in range(len(self.branches))]
        for name, block in zip(names, self.branches, strict=True):
            with page.under(f"{'async ' if page.wait else ''}def {name}():"):
                page.show(block)
        return ", ".join(f"{name}()" if page.wait else name for name in names)


@dataclass(frozen=True)
class OnLoop(Parallel):
    def fits(self, place):
        return super().fits(place) and not place.has_threads


@dataclass(frozen=True)
class Race(OnLoop):
    """The losers are cancelled."""

    awaits_losers: bool = False
    is_race = True

    async def play(self, line):
        tasks = self.tasks(line)
        done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        winners = line.chose(self.key, [task.result() for task in tasks if task in done])
        line.gave_up([branch.name for branch in self.lines(line)])
        if self.awaits_losers:
            await asyncio.gather(*pending, return_exceptions=True)
        return winners

    def show(self, page):
        page.add(f"seen, losers = await asyncio.wait(tasks({self.show_branches(page)}), return_when=FIRST_COMPLETED)")
        page.add("for task in losers: task.cancel()")
        if self.awaits_losers:
            page.add("await asyncio.gather(*losers, return_exceptions=True)")


@dataclass(frozen=True)
class Overtake(OnLoop):
    """A race whose losers run on while the last block is played, and are awaited after it."""

    is_race = catches = True

    @property
    def branches(self):
        return self.blocks[:-1]

    def ends_in_journal(self):
        return not self.blocks[-1] or _ends_in_journal(self.blocks[-1])

    async def play(self, line):
        tasks = self.tasks(line)
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        winners = line.chose(self.key, [[tasks.index(t), _caught(t.exception())] for t in tasks if t in done])
        await line.play(self.blocks[-1])
        for task in tasks:
            try:
                await task
            except Exception as error:
                _caught(error)
        return winners

    def show(self, page):
        calls = self.show_branches(page)
        page.add(f"seen, {self.key} = await asyncio.wait(tasks({calls}), return_when=FIRST_COMPLETED)")
        page.show(self.blocks[-1])
        with page.under(f"for task in {self.key}:"):
            page.add("with suppress(Exception): await task")


@dataclass(frozen=True)
class AsCompleted(OnLoop):
    is_race = True

    async def play(self, line):
        return line.chose(self.key, [await each for each in asyncio.as_completed(self.tasks(line))])

    def show(self, page):
        page.add(f"seen = [await each for each in asyncio.as_completed(tasks({self.show_branches(page)}))]")


@dataclass(frozen=True)
class Gather(OnLoop):
    return_exceptions: bool = False

    @property
    def catches(self):
        return self.return_exceptions

    async def play(self, line):
        results = await asyncio.gather(*self.tasks(line), return_exceptions=self.return_exceptions)
        return line.chose(self.key, [_caught(each) if isinstance(each, BaseException) else None for each in results])

    def show(self, page):
        page.add(f"seen = await asyncio.gather({self.show_branches(page)}, return_exceptions={self.return_exceptions})")


@dataclass(frozen=True)
class Group(OnLoop):
    async def play(self, line):
        try:
            async with asyncio.TaskGroup() as group:
                for coroutine in self.coroutines(line):
                    group.create_task(coroutine)
        except ExceptionGroup:
            if line.is_guarded:
                line.gave_up([branch.name for branch in self.lines(line)])
            raise

    def show(self, page):
        calls = self.show_branches(page)
        with page.under("async with asyncio.TaskGroup() as group:"):
            page.add(f"for each in ({calls}): group.create_task(each)")


@dataclass(frozen=True)
class Threads(Parallel):
    """A blocking handler's branches. With `is_ordered`, it looks at the order in which they end."""

    is_ordered: bool = False

    @property
    def is_race(self):
        return self.is_ordered

    def fits(self, place):
        ends_in_one = all(isinstance(block[-1], Journalled) for block in self.branches if block)
        return super().fits(place) and place.has_threads and ends_in_one

    def ends_in_journal(self):
        return False  # the system decides when the thread that joins the others goes on

    async def play(self, line):
        order = []

        def play(index, branch, future):
            try:
                *first, last = self.branches[index]
                without_loop(branch.play(first))
                without_loop(last.play(branch.but(on_end=lambda: order.append(index))))
                future.set_result(None)
            except BaseException as error:
                future.set_exception(error)

        futures = [concurrent.futures.Future() for _ in self.branches]
        for index, branch in enumerate(self.lines(line)):
            threading.Thread(target=play, args=(index, branch, futures[index]), daemon=True).start()
        concurrent.futures.wait(futures)
        for future in futures:
            future.result()
        if self.is_ordered:
            line.attempt.note("chose", key=self.key + line.turn, value=order, by_threads=True)
        return order if self.is_ordered else None

    def show(self, page):
        futures = f"in_threads({self.show_branches(page)})"
        page.add(f"seen = [each.result() for each in {f'as_completed({futures})' if self.is_ordered else futures}]")


@dataclass(frozen=True)
class Timeout(Operation):
    """Around one step or wait. Without one, it is around a sleep that never ends."""

    seconds: float = 0.01
    by_wait_for: bool = False

    @property
    def subject(self):
        return self.blocks[0][0] if self.blocks else Sleep(f"{self.key}_sleep", seconds=FOR_EVER)

    def fits(self, place):
        if place.has_threads or place.in_step or any(len(block) != 1 for block in self.blocks):
            return False
        # The library may refuse a timeout around a wait. The refusal must then end the job, for the oracle to read it.
        may_be_refused = place.is_main and not place.is_guarded
        return isinstance(self.subject, Step) or (isinstance(self.subject, Journalled) and may_be_refused)

    async def play(self, line):
        attempt, key = line.attempt, self.key + line.turn
        # On a busy machine even a replay may outlast a short timeout, so one that was met once is long from then on.
        seconds = FOR_EVER if attempt.earlier["in time", key] else self.seconds
        try:
            if self.by_wait_for:
                await asyncio.wait_for(self.subject.play(line.but(is_optional=True)), seconds)
            else:
                async with asyncio.timeout(seconds):
                    await self.subject.play(line.but(is_optional=True))
        except TimeoutError:
            line.gave_up([line.name])
            return line.chose(self.key, "timed out")
        except Exception:
            attempt.note("in time", key=key)
            raise
        attempt.note("in time", key=key)
        return line.chose(self.key, "in time")

    def show(self, page):
        with page.under("with suppress(TimeoutError):"):
            if self.by_wait_for:
                with page.under(f"async def {self.key}():"):
                    self.subject.show(page)
                page.add(f"await asyncio.wait_for({self.key}(), {self.seconds})")
            else:
                with page.under(f"async with asyncio.timeout({self.seconds}):"):
                    self.subject.show(page)


@dataclass(frozen=True)
class Catch(Operation):
    def fits(self, place):
        return not place.in_step

    def place_of(self, index, place):
        return place.but(is_guarded=True, reaches_top=False)

    def ends_in_journal(self):
        return _ends_in_journal(self.blocks[0])

    async def play(self, line):
        try:
            await line.but(is_guarded=True).play(self.blocks[0])
        except Exception as error:
            return line.chose(self.key, _caught(error))
        return line.chose(self.key, None)

    def show(self, page):
        with page.under("try:"):
            page.show(self.blocks[0])
        with page.under("except Exception as error:"):
            page.add("seen = error")


@dataclass(frozen=True)
class Choice(Operation):
    """Plays the one operation of its first block, and then the second block or the third, by what that one gave."""

    def fits(self, place):
        return not place.in_step and len(self.blocks[0]) == 1

    async def play(self, line):
        seen = await self.blocks[0][0].play(line)
        await line.but(is_optional=True).play(self.blocks[1 + zlib.crc32(repr(seen).encode()) % 2])

    def show(self, page):
        page.show(self.blocks[0])
        for heading, block in zip(("if coin(seen):", "else:"), self.blocks[1:], strict=True):
            with page.under(heading):
                page.show(block)


@dataclass(frozen=True)
class Loop(Operation):
    turns: int = 2

    def fits(self, place):
        return not place.in_step

    async def play(self, line):
        for turn in range(self.turns):
            await line.but(turn=f"{line.turn}_{turn}").play(self.blocks[0])

    def show(self, page):
        with page.under(f"for {self.key} in range({self.turns}):", loop=self.key):
            page.show(self.blocks[0])


def walk(block, turn=""):
    """Each operation that a program may play, with its key, once for each turn of the loops around it."""
    for operation in block:
        yield operation, operation.key + turn
        turns = [f"{turn}_{each}" for each in range(operation.turns)] if isinstance(operation, Loop) else [turn]
        for inner in operation.blocks:
            for each in turns:
                yield from walk(inner, each)
