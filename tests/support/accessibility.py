"""The check of a page in Chromium with axe-core."""

from tests.support import needs

# Preloading would fetch the stylesheets again, which a page's security policy may forbid.
RUN = "axe.run({resultTypes: ['violations'], iframes: false, preload: false}).then((run) => run.violations)"


async def assert_accessible(page):
    """Fails on any serious or critical violation in a Playwright page or frame. Frames inside it are not checked."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((needs.node_modules() / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    serious = [
        f"{violation['id']}: {node['html'][:200]}\n{node.get('failureSummary', '')}"
        for violation in await page.evaluate(RUN)
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not serious, "\n".join(serious)
