"""Decides which of a handler's progress reports are worth an event. Pure: time is passed in."""

from collections.abc import Collection

from mcp_jobs.handler.input import Report

FIRST_STAGE = "Working"
INTERVAL = 0.1  # between reports that have moved a point, and between stages once the burst is spent
QUIET_INTERVAL = 5.0  # between reports that have not
STAGE_BURST = 20
ETA_WARM_UP = 0.25  # seconds of work before a rate means anything


class ProgressFilter:
    """`recorded` and `earlier_stages` are what earlier runs of the job left in the ledger."""

    def __init__(self, recorded: Report | None = None, earlier_stages: Collection[str] = ()) -> None:
        self.pause = 0.0
        """The least time between two reports, whatever they say."""
        self._recorded = recorded
        self._recorded_at = float("-inf")
        self._held: Report | None = None
        self._replayed_stages = set(earlier_stages)
        self._stage = recorded.stage if recorded else FIRST_STAGE
        self._exact = float(recorded.percentage if recorded else 0)
        self._reported = 0.0
        self._reported_at = 0.0
        self._origin: tuple[float, float] | None = None
        self._stage_budget = float(STAGE_BURST)

    def report(
        self,
        now: float,
        done: float | None,
        total: float | None,
        stage: str | None,
        message: str | None,
        eta: float | None,
        step: str | None = None,
    ) -> list[Report]:
        """Take a report, and return those to record now."""
        self.note(done, total, stage)
        if self._replayed_stages and self._is_behind():
            return []
        self._exact, self._reported_at = max(self._exact, self._reported), now
        if self._origin is None:
            self._origin = now, self._exact
        ready = []
        if (held := self._held) and held.stage != self._stage and self._recorded and held.stage == self._recorded.stage:
            ready = (
                self.flush(self._recorded_at) if self._budget(now) >= 1 and not self.pause else []
            )  # how far the old stage got
        self._held = Report(int(self._exact + 1e-9), self._stage, message, eta, step)
        return ready + self.flush(now) if now >= self.due_at() else ready

    def forget_earlier_stages(self) -> None:
        """The attempt has caught up, so a stage that comes round again is news."""
        self._replayed_stages.clear()

    def note(self, done: float | None, total: float | None, stage: str | None) -> bool:
        """Follow the handler without recording. Returns whether the recorded percentage is at least as high."""
        if done is not None and total is not None and total > 0:
            exact = 100 * done / total
            if exact == exact:  # not NaN
                self._reported = float(min(max(exact, 0), 100))
        if stage:
            self._stage = stage
        return self._recorded is not None and int(self._reported + 1e-9) <= self._recorded.percentage

    @property
    def stage(self) -> str:
        return self._stage

    @property
    def percentage(self) -> float:
        return self._exact

    def due_at(self) -> float:
        """When the report that is held back should be recorded."""
        held, recorded = self._held, self._recorded
        if held is None:
            return float("inf")
        if recorded is None or held.stage != recorded.stage:
            return self._recorded_at + max(self.pause, (1 - self._stage_budget) * INTERVAL)
        return self._recorded_at + max(
            self.pause, INTERVAL if held.percentage > recorded.percentage else QUIET_INTERVAL
        )

    def flush(self, now: float) -> list[Report]:
        """Give up the report that is held back, unless it says nothing new."""
        held, self._held = self._held, None
        if held is None or (self._recorded and held[:4] == self._recorded[:4]):
            return []
        is_new_stage = self._recorded is None or held.stage != self._recorded.stage
        self._stage_budget = self._budget(now) - (1 if is_new_stage else 0)
        self._recorded, self._recorded_at = held, now
        return [held if held.eta is not None else held._replace(eta=self._estimate())]

    def _budget(self, now: float) -> float:
        if self._recorded_at == float("-inf"):
            return self._stage_budget
        return min(STAGE_BURST, self._stage_budget + (now - self._recorded_at) / INTERVAL)

    def _is_behind(self) -> bool:
        """Whether a re-run is still going over ground that clients have seen."""
        assert self._recorded
        percentage, reached = int(self._reported + 1e-9), self._recorded.percentage
        level = percentage == reached and self._stage == self._recorded.stage
        if percentage > reached or level or self._stage not in self._replayed_stages:
            self._replayed_stages.clear()
        return bool(self._replayed_stages)

    def _estimate(self) -> float | None:
        assert self._origin
        elapsed, gained = self._reported_at - self._origin[0], self._exact - self._origin[1]
        if elapsed < ETA_WARM_UP or gained <= 0 or self._exact >= 100:
            return None
        return (100 - self._exact) * elapsed / gained
