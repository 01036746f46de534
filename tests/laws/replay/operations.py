"""The operations that use one method of `Job`. Each is plain data, and can play itself and show itself as Python."""

import asyncio
import json
import time
from dataclasses import dataclass, replace

from pydantic import BaseModel

from mcp_jobs import JobError, Snooze
from tests.laws.replay.interpreter import PlannedError, is_planned, without_loop
from tests.laws.replay.programs import Journalled, Operation

FOR_EVER = 10**8  # seconds


@dataclass(frozen=True)
class Step(Journalled):
    """Its one block, if it has one, is played inside the step."""

    is_def: bool = False
    seconds: float = 0
    error: str = "JobError"  # or "PlannedError", or "LocalError", whose class cannot be found by its name
    tries: int = 1  # how often the handler calls the key before it lets the failure go

    def fits(self, place):
        has_handlers_kind = self.is_def == place.has_threads
        # A key that is called again drops its failure, and the keys of a step's inner steps serve once in an attempt.
        if self.tries > 1 and (self.fails == "always" or self.blocks):
            return False
        return super().fits(place.but(in_step=False)) and (has_handlers_kind or not self.blocks)

    def place_of(self, index, place):
        return place.but(in_step=True, is_main=False, reaches_top=False)

    def simpler(self):
        variants = [replace(self, **change) for change in ({"blocks": ()}, {"seconds": 0}, {"tries": 1})]
        return [*super().simpler(), *(variant for variant in variants if variant != self)]

    def name_of(self, error):
        return "raised" if self.error == "LocalError" or self.blocks else super().name_of(error)

    async def perform(self, line, key):
        attempt = line.attempt

        async def work():
            is_first = attempt.is_first("ran", key)
            if self.seconds:
                time.sleep(self.seconds) if self.is_def else await asyncio.sleep(self.seconds)
            for block in self.blocks:
                await line.but(in_step=True).play(block)
            if self.fails == "always" or (self.fails == "at first" and is_first):
                raise self._error()
            return {"made by": attempt.number}

        for tries_left in reversed(range(self.tries)):
            if not line.in_step:
                attempt.under_way[key] = line.name
            try:
                value = await line.job("step", key, (lambda: without_loop(work())) if self.is_def else work)
            except Exception as error:
                attempt.under_way.pop(key, None)
                if not (tries_left and is_planned(error)):
                    raise
            else:
                attempt.under_way.pop(key, None)
                return value
        raise AssertionError("A step has at least one try.")

    def _error(self):
        class LocalError(PlannedError):
            pass

        if self.error == "JobError":
            return JobError("planned", f"The step {self.key} failed.")
        return (LocalError if self.error == "LocalError" else PlannedError)(self.key)

    def show(self, page):
        with page.under(f"{'def' if self.is_def else 'async def'} {self.key}():"):
            if self.seconds:
                page.add(f"{'time' if self.is_def else 'await asyncio'}.sleep({self.seconds})")
            for block in self.blocks:
                page.show(block)
            if self.fails != "never":
                page.add(f"{'if first_time(): ' if self.fails == 'at first' else ''}raise {self.error}(...)")
        again = "  # and once more if it fails" if self.tries > 1 else ""
        page.add(f"seen = {page.wait}job.step({page.key(self.key)}, {self.key}){again}")


@dataclass(frozen=True)
class Command(Journalled):
    """The program itself notes that it ran, and prints the number of the attempt that started it."""

    seconds: float = 0

    SCRIPT = """
        echo "$NOTE" >> "$CASE.notes"; sleep "$2"; echo "$ATTEMPT"
        case "$3" in always) exit 1;; "at first") ! mkdir "$CASE.$1" 2> /dev/null;; esac"""

    def fits(self, place):
        return super().fits(place.but(in_step=False))

    async def perform(self, line, key):
        attempt = line.attempt
        note = json.dumps({"attempt": attempt.number, "what": "ran", "key": key})
        env = {"NOTE": note, "CASE": attempt.case, "ATTEMPT": attempt.number}
        if not line.in_step:
            attempt.under_way[key] = line.name
        try:
            ran = await line.job("run", key, ["sh", "-c", self.SCRIPT, "sh", key, self.seconds, self.fails], env=env)
        except Exception:
            attempt.under_way.pop(key, None)
            raise
        attempt.under_way.pop(key, None)
        return {"made by": int(ran.tail)}

    def source(self, key):
        return f'run({key}, ["sleep", {self.seconds}])  # it fails {self.fails}'


@dataclass(frozen=True)
class Sleep(Journalled):
    seconds: float = 0

    def fits(self, place):
        return super().fits(place) and self.seconds != FOR_EVER

    async def perform(self, line, key):
        return await line.job("sleep", key, self.seconds)

    def source(self, key):
        return f"sleep({key}, {self.seconds})"


@dataclass(frozen=True)
class Receive(Journalled):
    """If it `fails`, it has a short timeout, which its message may or may not beat."""

    sent_after: float = 0

    @property
    def timeout(self):
        return FOR_EVER if self.fails == "never" else 3

    async def perform(self, line, key):
        return await line.job("receive", key, str, timeout=self.timeout)

    def source(self, key):
        return f"receive({key}, str, timeout={self.timeout})  # sent {self.sent_after} s after the job's start"


class Answer(BaseModel):
    number: int


@dataclass(frozen=True)
class Ask(Journalled):
    """If it `fails`, its questions are declined or left to expire."""

    questions: int = 1
    is_declined: bool = False

    @property
    def timeout(self):
        return FOR_EVER if self.fails == "never" or self.is_declined else 3

    async def perform(self, line, key):
        if self.questions == 1:
            return (await line.job("ask", key, "Which?", Answer, timeout=self.timeout)).number
        questions = {f"{key}-{index}": ("Which?", Answer) for index in range(self.questions)}
        answers = await line.job("ask_all", questions, timeout=self.timeout)
        return {name: answer.number for name, answer in answers.items()}

    def source(self, key):
        asked = f"ask({key}, ..." if self.questions == 1 else f"ask_all(questions({key}, {self.questions})"
        fate = "answered" if self.fails == "never" else "declined" if self.is_declined else "never answered"
        return f"{asked}, timeout={self.timeout})  # {fate}"


@dataclass(frozen=True)
class Call(Journalled):
    seconds: float = 0

    async def perform(self, line, key):
        arguments = {"case": line.attempt.case, "key": key, "seconds": self.seconds, "fails": self.fails}
        return await line.job("call", key, "child", arguments)

    def source(self, key):
        return f'call({key}, child, {{"seconds": {self.seconds}, "fails": "{self.fails}"}})'


@dataclass(frozen=True)
class Map(Journalled):
    """If it `fails`, its first child does."""

    children: int = 2
    errors: str = "raise"
    concurrency: int | None = None

    def fits(self, place):
        return super().fits(place.but(is_guarded=place.is_guarded or self.errors == "collect"))

    def is_final(self, value):
        return "failed" not in value

    async def perform(self, line, key):
        each = [
            {"case": line.attempt.case, "key": f"{key}-{index}", "seconds": 0, "fails": fails}
            for index, fails in enumerate(self._fates())
        ]
        results = await line.job("map", key, "child", each, errors=self.errors, concurrency=self.concurrency)
        return ["failed" if isinstance(result, JobError) else result for result in results]

    def _fates(self):
        return [self.fails] + ["never"] * (self.children - 1)

    def source(self, key):
        each = [{"fails": fails} for fails in self._fates()]
        return f"map({key}, child, {each}, errors={self.errors!r}, concurrency={self.concurrency})"


@dataclass(frozen=True)
class Messages(Journalled):
    sent_after: float = 0

    async def perform(self, line, key):
        return await line.job("messages", key)

    def source(self, key):
        return f"messages({key})  # the job is steered {self.sent_after} s after its start"


@dataclass(frozen=True)
class Report(Operation):
    """Each has words of its own, so that the oracle can count them in the job's events."""

    method: str = "log"
    percentage: int = 0

    async def play(self, line):
        attempt, job, key = line.attempt, line.attempt.job, self.key + line.turn
        # A step that runs again does its work again, and may say so.
        words = f"<{key} in attempt {attempt.number}>" if line.in_step and self.method != "write" else f"<{key}>"
        # Reports share a key only where every attempt makes them all. Elsewhere an older one may have to be restored.
        is_shared = line.name == "main" and not (line.is_guarded or line.is_optional)
        match self.method:
            case "progress":
                job.progress(self.percentage, stage=f"stage {self.percentage // 25}", message=words)
            case "partial":
                job.partial("piece" if is_shared else f"piece of {key}", words)
            case "log":
                job.log(words)
            case "write":
                job.write("text" if is_shared else f"text of {key}", words)
            case "attach":
                await line.job("attach", words.encode(), f"{key}.txt")
        if self.method == "log" and line.name == "main" and not line.in_step:
            attempt.note("logged", value=words)

    def show(self, page):
        words = page.key(self.key)
        arguments = {
            "progress": f"{self.percentage}, stage='stage {self.percentage // 25}', message={words}",
            "partial": f"'piece', {words}",
            "write": f"'text', {words}",
            "attach": f"b'...', {words}",
        }.get(self.method, words)
        page.add(f"{page.wait if self.method == 'attach' else ''}job.{self.method}({arguments})")


@dataclass(frozen=True)
class Throttle(Operation):
    async def play(self, line):
        await line.job("throttle", "shared", 1000)

    def show(self, page):
        page.add(f"{page.wait}job.throttle('shared', 1000)")


@dataclass(frozen=True)
class Pause(Operation):
    """A plain await, of which the library knows nothing."""

    seconds: float = 0

    async def play(self, line):
        await line.pause(self.seconds)

    def show(self, page):
        page.add(f"{'await asyncio' if page.wait else 'time'}.sleep({self.seconds})")


@dataclass(frozen=True)
class Interruption(Operation):
    """Ends the attempt that first comes to it. A suspension is any `Sleep` that is long enough."""

    by: str = "crash"  # or "snooze", or "retries", or "job retry"

    def fits(self, place):
        return self.by == "crash" or place.reaches_top

    async def play(self, line):
        attempt, key = line.attempt, self.key + line.turn
        if attempt.earlier["crashing", key] or attempt.earlier["ending", key] or attempt.is_over:
            return
        if self.by == "crash":
            attempt.is_first("crashing", key)
            await attempt.crash()
            return
        attempt.note("ending", key=key)
        raise {"snooze": Snooze(1), "retries": PlannedError(key), "job retry": JobError("planned", key)}[self.by]

    def show(self, page):
        deed = {
            "crash": "crash()",
            "snooze": "raise Snooze(1)",
            "retries": "raise PlannedError()  # the tool has `retries`",
            "job retry": "raise JobError(...)  # the job is then retried",
        }[self.by]
        page.add(f"if first_time(): {deed}")
