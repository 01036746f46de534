"""Two promises: a program written against a release keeps working, and a ledger that it wrote opens whole.

Each folder in `records` is what one release's manual offered, and what the release wrote. Never write one again. At a
release, add its folder with `python -m tests.released NAME`. Until it is published, `--replace` records it again.
"""

from pathlib import Path

RECORDS = Path(__file__).with_name("records")
RELEASES = sorted(folder.name for folder in RECORDS.iterdir() if folder.is_dir())
