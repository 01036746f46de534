"""Follows the page on finding and fixing jobs: its example fails, is found, is fixed and is retried."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import needs

PAGE = (needs.ROOT / "docs/operating.md").read_text("utf-8")


@pytest.mark.slow
def test_the_failed_order_is_found_and_retried_without_a_second_charge(tmp_path):
    env = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data"), "COLUMNS": "120", "PYTHONUNBUFFERED": "1"}
    env["PYTHONDONTWRITEBYTECODE"] = "1"
    how = {"cwd": tmp_path, "env": env, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = Path(sys.executable).with_name("mcp-jobs")

    def run(*words):
        return subprocess.run(words, check=True, timeout=120, **how).stdout

    shop = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    (tmp_path / "shop.py").write_text(shop)
    assert run(sys.executable, "shop.py").count("Charging 100.0") == 2
    [failed] = re.findall(r"^(job_\w+) +place_order +failed .* KeyError: 'FR'$", run(command, "list"), re.MULTILINE)

    (tmp_path / "shop.py").write_text(shop.replace('"DE": 0.19', '"DE": 0.19, "FR": 0.20'))
    new, note = run(command, "retry", failed).splitlines()
    assert f"\n{note}\n" in PAGE
    with subprocess.Popen([command, "worker", "shop:server"], **how) as worker:
        try:
            assert "job.completed" in run(command, "watch", new)
        finally:
            worker.kill()
        printed = worker.stdout.read()
    assert "The tax is 20.0" in printed and "Charging" not in printed
