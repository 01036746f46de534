"""The common test server with `order.paid`, as a process."""

from mcp_jobs.core.delivery import post
from tests.server.events.wire import OrderPaid, build_with_events
from tests.support.app import options_from_environment, serve

if __name__ == "__main__":
    post.POST_SECONDS = 3600  # a test may hold a delivery for as long as it needs
    server = build_with_events(**options_from_environment())

    @server.tool()
    async def pay(numbers: list[int], to: str) -> None:
        for number in numbers:
            await server.jobs.publish(OrderPaid(number=number), to=to)

    serve(server)
