import re
import subprocess
import sys

import pytest

from tests.support.needs import ROOT


@pytest.mark.slow
def test_the_guides_examples_pass_as_written(tmp_path):
    shop, *tests = re.findall(r"```python\n(.*?)```", (ROOT / "docs/testing.md").read_text(), re.DOTALL)
    (tmp_path / "shop.py").write_text(shop)
    (tmp_path / "test_shop.py").write_text("\n".join(tests))
    command = [sys.executable, "-m", "pytest", "-q", "-o", "anyio_mode=auto"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0 and f"{len(tests)} passed" in run.stdout, run.stdout
