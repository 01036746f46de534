import pytest

from mcp_jobs import JobServer
from mcp_jobs.core.options import Options


def test_public_url_comes_from_the_option_and_else_from_the_environment(monkeypatch):
    monkeypatch.delenv("MCP_JOBS_PUBLIC_URL", raising=False)
    assert Options.checked("shop").public_url is None
    monkeypatch.setenv("MCP_JOBS_PUBLIC_URL", "https://shop.example/tools/")
    assert Options.checked("shop").public_url == "https://shop.example/tools"
    assert Options.checked("shop", public_url="http://localhost:8000").public_url == "http://localhost:8000"


@pytest.mark.parametrize(
    "url",
    ["", "shop.example", "ftp://shop.example", "https://", "https://a:b@shop.example", "https://a?b", "http://a:b", 8],
)
def test_a_public_url_that_no_link_could_begin_with_is_refused(url):
    with pytest.raises(ValueError, match="`public_url` is the address"):
        JobServer("shop", public_url=url)
