"""When an attempt kills its job's commands. After a restart or a takeover it leaves them to the next attempt."""

from mcp_jobs.model import outcomes
from mcp_jobs.model.outcomes import Outcome
from mcp_jobs.worker.attempt import Attempt, Stop

ENDS_COMMANDS = Stop.CANCELED, Stop.TIMED_OUT


class AttemptWithCommands(Attempt):
    """Kills them before it records the job's end. An end that the ledger decides is left to `Commands.sweep`."""

    def stop(self, reason: Stop, seconds: float | None = None) -> None:
        super().stop(reason, seconds)
        if reason in ENDS_COMMANDS and not self._concluded:
            self._worker.ledger.commands.end_those_of(self.claim)

    async def _execute(self) -> Outcome:
        commands = self._worker.ledger.commands
        if self.claim.ended and (ending := commands.end_all(self.claim.id)):
            await ending  # a cleanup must not run beside the commands whose work it undoes
        outcome = await super()._execute()
        is_final = isinstance(outcome, outcomes.Returned | outcomes.Failed)
        is_over = self._stopped in ENDS_COMMANDS if self._stopped else is_final
        if is_over and not self._concluded and (ending := commands.end_those_of(self.claim)):
            await ending
        return outcome
