"""A shop's state, in files. Each target and user has a shop of their own, and every change is a line of its log."""

from pathlib import Path


def _log(folder, target, user, shop):
    return Path(folder, f"{shop}.{target}.{user}")


def changes(folder, target, user, shop):
    log = _log(folder, target, user, shop)
    return log.read_text().splitlines() if log.exists() else []


def change(folder, target, user, shop, what, value):
    """The answer names the place of this change among those of its kind, so no two runs give the same answer."""
    earlier = [line for line in changes(folder, target, user, shop) if line.startswith(f"{what}=")]
    with _log(folder, target, user, shop).open("a") as log:
        log.write(f"{what}={value}\n")
    return f"{target}, {user}: {what}={value} is change {len(earlier) + 1}, after {earlier[-1:]}"


def gate(folder, shop):
    """While this file is there, the shop's jobs do not finish."""
    return Path(folder, f"{shop}.held")


def add_tools(register, apply):
    """`register(key)` decorates a tool, and `apply(ctx, shop, what, value)` runs it. Calls with one key take turns."""

    @register("{shop}-live")
    async def deploy(shop: str, version: str, ctx):
        return await apply(ctx, shop, "live", version)

    @register("{shop}-live")
    async def take_down(shop: str, ctx):
        return await apply(ctx, shop, "live", "nothing")

    @register("{shop}-{cents}")
    async def new_voucher(shop: str, cents: int, ctx):
        return await apply(ctx, shop, str(cents), "voucher")
