"""Local folders for files that are half written or in a handler's hands.

Each belongs to one user: a run, named by its fence, or a copier of inputs. Any process removes a folder whose user
the ledger no longer knows. That clears up after a kill, and leaves a frozen worker nothing to put in the store.
"""

from contextlib import suppress
from pathlib import Path

from mcp_jobs.core.files.store import remove_tree
from mcp_jobs.core.files.transfer import off_loop
from mcp_jobs.ledger import file_holds
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.ledger.record.row import JobRow
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.wire import new_id


class Scratch:
    def __init__(self, root: Path, ledger: Ledger) -> None:
        self._root = root
        self._ours = root / digest(ledger.database.name, ledger.server)  # of others' jobs, the ledger knows nothing
        self._ledger = ledger

    async def new_path(self, job_id: str, user: int | str) -> Path:
        folder = self._ours / f"{job_id}.{user}"
        await off_loop(self._make, folder)
        return folder / new_id("part")

    def _make(self, folder: Path) -> None:
        self._root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)

    async def remove(self, job_id: str, user: int | str) -> None:
        await off_loop(remove_tree, self._ours / f"{job_id}.{user}")

    async def tidy_after(self, claim: JobRow) -> None:
        """Remove the folders of the job's earlier runs."""
        for job_id, user in await off_loop(self._list):
            if job_id == claim.id and user.isdecimal() and int(user) < claim.fence:
                await self.remove(job_id, user)

    async def tidy(self) -> None:
        """The folders are listed first, so the ledger's answer is at least as new as each of them."""
        if self._ours.is_dir() and (folders := await off_loop(self._list)):
            job_ids = [job_id for job_id, _ in folders]
            users = {(job_id, str(version.fence)) for job_id, version in (await self._ledger.versions(job_ids)).items()}
            users.update((job_id, digest(copier)) for job_id, copier in await file_holds.copiers(self._ledger, job_ids))
            for folder in folders - users:
                with suppress(OSError):  # a handler that is being stopped still writes there
                    await self.remove(*folder)

    def _list(self) -> set[tuple[str, str]]:
        return {(path.stem, path.suffix[1:]) for path in self._ours.glob("job_*.*")}
