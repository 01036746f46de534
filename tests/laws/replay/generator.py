"""Writes a random program from a seed, and prints one as Python."""

import itertools
import random
from contextlib import contextmanager
from dataclasses import replace

from tests.laws.replay import branching, operations
from tests.laws.replay.programs import Place, is_fair

FEATURES = frozenset({"races", "catches", "reports"})
"""Those that need the journal. A program without them has one way to go, which makes it a test of the oracle."""

DEEPEST = 3
MOST_OPERATIONS = 14  # after which no more are nested


def program_of(seed, *, has_threads=False, features=FEATURES):
    writer, place = Writer(random.Random(seed), features), Place(has_threads=has_threads)
    program = []
    for _ in range(writer.dice.randint(1, 3)):
        program.append(writer.operation(place, 0))
        if writer.dice.random() < 0.4:
            program.append(writer.interruption(place, 0))
    # The step makes the last choice binding, and the interruption puts it to the test.
    return (*program, operations.Step(writer.key("step")), writer.interruption(place, 0))


class Writer:
    def __init__(self, dice, features):
        self.dice, self._features = dice, features
        self._numbers = itertools.count(1)
        self._count = 0

    def choices(self):
        """Each way to make an operation: its weight, whether it nests others, and the feature that it needs."""
        return [
            (self.step, 10, False, None),
            (self.command, 0.6, False, None),
            (self.sleep, 2, False, None),
            (self.receive, 2, False, None),
            (self.ask, 2, False, None),
            (self.call, 1.5, False, None),
            (self.map, 0.7, False, None),
            (self.messages, 1, False, None),
            (self.report, 5, False, "reports"),
            (self.throttle, 0.5, False, None),
            (self.pause, 2, False, None),
            (self.interruption, 1.5, False, None),
            (self.race, 8, True, "races"),
            (self.gather, 4, True, None),
            (self.timeout, 2, True, "races"),
            (self.catch, 5, True, "catches"),
            (self.choice, 5, True, None),
            (self.loop, 1.5, True, None),
        ]

    def operation(self, place, depth, among=None):
        """Draws until one fits, so the rules of a fair program stand only in the operations themselves."""
        may_nest = depth < DEEPEST and self._count < MOST_OPERATIONS and not place.in_step
        weights = {
            make: weight * (2 / (1 + depth) ** 2 if nests else 1)
            for make, weight, nests, feature in self.choices()
            if (may_nest or not nests) and feature in {None, *self._features} and (not among or make in among)
        }
        while True:
            count = self._count
            [make] = self.dice.choices([*weights], [*weights.values()])
            if is_fair([operation := make(place, depth)], place):
                return operation
            self._count = count

    def block(self, place, depth):
        return tuple(self.operation(place, depth + 1) for _ in range(self._pick(1, 1, 1, 2, 2, 3)))

    def key(self, name):
        self._count += 1
        return f"{name}{next(self._numbers)}"

    def _pick(self, *options):
        return self.dice.choice(options)

    def _fails(self, place):
        if place.is_guarded:
            return self._pick("never", "never", "at first", "at first", "always")
        return "at first" if self.dice.random() < 0.08 else "never"

    def _delay(self):
        return self._pick(0, 0, 0.02, 0.1, 0.4)

    def step(self, place, depth):
        step = operations.Step(
            self.key("step"),
            fails=self._fails(place),
            is_def=self.dice.random() < (0.8 if place.has_threads else 0.25),
            seconds=self._pick(0, 0, 0, 0.001, 0.01, 0.03, 0.08),
            error=self._pick("JobError", "JobError", "PlannedError", "PlannedError", "LocalError"),
            tries=2 if "catches" in self._features and self.dice.random() < 0.1 else 1,
        )
        if depth <= DEEPEST and self.dice.random() < 0.2:
            return replace(step, blocks=(self.block(step.place_of(0, place), depth + 1),))
        return step

    def command(self, place, depth):
        return operations.Command(self.key("command"), fails=self._fails(place), seconds=self._pick(0, 0, 0.1))

    def sleep(self, place, depth):
        return operations.Sleep(self.key("sleep"), seconds=self._pick(0, 0.01, 2, 10))

    def receive(self, place, depth):
        fails = self._pick("never", "always") if place.is_guarded else "never"
        return operations.Receive(self.key("receive"), fails=fails, sent_after=self._delay())

    def ask(self, place, depth):
        fails = self._pick("never", "always") if place.is_guarded else "never"
        options = {"questions": self._pick(1, 1, 2), "is_declined": self._pick(True, False)}
        return operations.Ask(self.key("ask"), fails=fails, **options)

    def call(self, place, depth):
        return operations.Call(self.key("call"), fails=self._fails(place), seconds=self._pick(0, 0.01, 0.05))

    def map(self, place, depth):
        errors = self._pick("raise", "collect") if "catches" in self._features else "raise"
        fails = self._fails(place.but(is_guarded=place.is_guarded or errors == "collect"))
        options = {"children": self._pick(1, 2, 3), "concurrency": self._pick(None, 1)}
        return operations.Map(self.key("map"), fails=fails, errors=errors, **options)

    def messages(self, place, depth):
        return operations.Messages(self.key("messages"), sent_after=self._delay())

    def report(self, place, depth):
        method = self._pick("progress", "progress", "partial", "partial", "log", "log", "write", "attach")
        return operations.Report(self.key(method), method=method, percentage=self.dice.randrange(100))

    def throttle(self, place, depth):
        return operations.Throttle(self.key("throttle"))

    def pause(self, place, depth):
        return operations.Pause(self.key("pause"), seconds=self._pick(0, 0.001, 0.02, 0.07))

    def interruption(self, place, depth):
        by = self._pick("crash", "snooze", "retries", "job retry", "suspension")
        if by == "suspension":
            return operations.Sleep(self.key("sleep"), seconds=20)
        return operations.Interruption(self.key("interruption"), by=by)

    def race(self, place, depth):
        if place.has_threads:
            return self._branched(branching.Threads(self.key("race"), is_ordered=True), place, depth)
        kind = self._pick(branching.Race, branching.Race, branching.Overtake, branching.AsCompleted)
        options = {"awaits_losers": self._pick(True, False, False)} if kind is branching.Race else {}
        race = self._branched(kind(self.key("race"), **options), place, depth)
        return replace(race, blocks=(*race.blocks, self.block(place, depth))) if kind is branching.Overtake else race

    def gather(self, place, depth):
        key, catches = self.key("gather"), "catches" in self._features and self._pick(True, False)
        on_loop = self._pick(branching.Gather(key, return_exceptions=catches), branching.Group(key))
        return self._branched(branching.Threads(key) if place.has_threads else on_loop, place, depth)

    def _branched(self, parallel, place, depth):
        inner = replace(parallel, blocks=((), ())).place_of(0, place)
        branches = [self.block(inner, depth) for _ in range(self._pick(2, 2, 3))]
        ended = [block if block[-1].ends_in_journal() else (*block, self._leaf(inner)) for block in branches]
        return replace(parallel, blocks=tuple(ended))

    def _leaf(self, place):
        return self.operation(place, DEEPEST, among=(self.step, self.sleep, self.receive, self.ask, self.call))

    def timeout(self, place, depth):
        blocks = ((self._leaf(place),),) if self.dice.random() < 0.95 else ()
        options = {"seconds": self._pick(0.005, 0.02, 0.05), "by_wait_for": self._pick(True, False)}
        return branching.Timeout(self.key("timeout"), blocks, **options)

    def catch(self, place, depth):
        catch = branching.Catch(self.key("catch"))
        return replace(catch, blocks=(self.block(catch.place_of(0, place), depth),))

    def choice(self, place, depth):
        tellers = (self.step, self.ask, self.messages, self.map, self.race, self.gather, self.timeout, self.catch)
        subject = self.operation(place, depth, among=tellers)
        return branching.Choice(self.key("choice"), ((subject,), self.block(place, depth), self.block(place, depth)))

    def loop(self, place, depth):
        return branching.Loop(self.key("turn"), (self.block(place, depth),), turns=self._pick(2, 3))


class Page:
    """A program as Python, for people to read."""

    def __init__(self, has_threads):
        self.wait = "" if has_threads else "await "
        self.lines, self._loops = [], []

    def add(self, line):
        self.lines.append("    " * len(self._loops) + line)

    def show(self, block):
        for operation in block:
            operation.show(self)

    def key(self, key):
        turns = "".join(f"_{{{loop}}}" for loop in self._loops if loop)
        return f'f"{key}{turns}"' if turns else f'"{key}"'

    @contextmanager
    def under(self, heading, loop=None):
        self.add(heading)
        self._loops.append(loop)
        before = len(self.lines)
        yield
        if len(self.lines) == before:
            self.add("pass")
        self._loops.pop()


def as_python(program, *, has_threads=False):
    page = Page(has_threads)
    with page.under("def handler(job: BlockingJob):" if has_threads else "async def handler(job: Job):"):
        page.show(program)
    return "\n".join(page.lines)
