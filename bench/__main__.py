"""Runs the contenders in turn, several times over, and prints medians, spreads and ratios."""

import argparse
import asyncio
import logging
import statistics
from collections import defaultdict
from contextlib import ExitStack
from functools import partial

from bench import dashboard, gifts, history, lanes, loops, operating, queues, replicas, results, workflows, wrap, writes
from tests.support.services import Postgres

GROUPS = (
    "requests",
    "start",
    "watching",
    "idle",
    "sqlite",
    "postgres",
    "scale",
    "dashboard",
    "lanes",
    "history",
    "recovery",
    "replicas",
    "gifts",
    "wrap",
    "results",
    "writes",
    "workflows",
    "agents",
    "sleepers",
    "loops",
    "wake",
    "files",
    "trees",
    "commands",
    "operating",
    "wide",
)


async def alternate(measure, contenders, rounds):
    figures = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for name in contenders:
            for what, value in (await measure(name)).items():
                figures[what][name].append(value)
    return figures


async def run(group, rounds):
    """Groups that need `requirements.txt` are imported here, so that the others run without it."""
    with ExitStack() as stack:
        match group:
            case "requests":
                from bench import over_http

                return await over_http.requests(rounds)
            case "start":
                from bench import first_answer

                return await alternate(first_answer.measure, ["ours", "floor"], rounds * first_answer.LAUNCHES)
            case "watching":
                from bench import over_http

                return await alternate(over_http.watching, ["ours"], rounds)
            case "idle":
                from bench import over_http

                return await alternate(over_http.idle, ["ours", "floor"], rounds)
            case "sqlite":
                return await alternate(queues.on_sqlite, queues.ON_SQLITE, rounds)
            case "postgres":
                url = stack.enter_context(Postgres(fsync=True)).url
                return await alternate(partial(queues.on_postgres, url), ["ours", "procrastinate"], rounds)
            case "lanes":
                url = stack.enter_context(Postgres(fsync=True)).url
                return await alternate(partial(lanes.measure, url), lanes.OWNERS, rounds)
            case "operating":
                postgres = stack.enter_context(Postgres(fsync=True))
                retries = await alternate(partial(operating.retries, postgres), operating.FAILED, rounds)
                return retries | await operating.claims(postgres)
            case "history":
                url = stack.enter_context(Postgres(fsync=True)).url
                return await alternate(partial(history.measure, url), history.PARTIALS, rounds)
            case "dashboard":
                return await dashboard.measure(stack.enter_context(Postgres(fsync=True)).url, rounds)
            case "recovery":
                from bench import recovery

                return await alternate(recovery.measure, ["ours"], rounds)
            case "replicas":
                postgres = stack.enter_context(Postgres(fsync=True))
                costs = await alternate(partial(replicas.cost, postgres), replicas.AT_ONCE, rounds)
                return costs | await alternate(replicas.progress, replicas.ROUTES, rounds)
            case "writes":
                return await alternate(writes.measure, writes.COUNTS, rounds)
            case "results":
                return await alternate(results.measure, results.SIZES, rounds)
            case "workflows":
                url = stack.enter_context(Postgres(fsync=True)).url
                rates = await alternate(partial(workflows.beside_dbos, url), ["ours", "dbos"], rounds)
                return rates | await alternate(partial(workflows.maps, url), workflows.MAPS, rounds)
            case "agents":
                from bench import agents

                added = await alternate(agents.measure, agents.CONTENDERS, rounds)
                return added | await alternate(agents.measure, agents.LENGTHS, 1)
            case "sleepers":
                return await alternate(workflows.sleepers, ["ours"], 1)
            case "loops":
                return await alternate(loops.loops, loops.TURNS, rounds)
            case "wake":
                return await alternate(loops.wake, ["ours"], rounds)
            case "files":
                return await alternate(loops.files, loops.FILES, rounds)
            case "trees":
                return await alternate(loops.trees, loops.TREES, rounds)
            case "commands":
                from bench import commands

                figures = await alternate(commands.paced, commands.CONTENDERS, rounds)
                for once in (commands.flood, commands.outliving):
                    figures |= await alternate(once, ["ours"], 1)
                return figures
            case "wrap":
                return await alternate(wrap.measure, [*wrap.SOURCES], rounds)
            case "gifts":
                return await alternate(gifts.measure, gifts.SIZES, rounds)
            case "wide":
                from bench import wide

                await wide.measure()
                return {}  # it prints a matrix of its own
            case "scale":
                from bench import scale

                return await scale.measure(rounds)


def show(figures):
    for what, contenders in figures.items():
        print(what)
        first_name, first = next(iter(contenders.items()))
        last_name, last = [*contenders.items()][-1]
        for name, values in contenders.items():
            median = statistics.median(values)
            line = f"  {name:<20} {median:>9.4g}  ({min(values):.4g} to {max(values):.4g})"
            if first_name == "ours" and name != "ours" and median:
                line += f"  ours is {statistics.median(first) / median:.3g}x this"
            elif first_name != "ours" and name != last_name and statistics.median(last):
                line += f"  {median / statistics.median(last):.3g}x {last_name}"
            print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; by default, all")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()!r}; choose from {', '.join(GROUPS)}")
    logging.disable(logging.INFO)
    print("The floor's jobs/s is the ceiling: half of a plain tool's calls/s, as a polled job takes two requests.")
    for group in options.groups or GROUPS:
        show(asyncio.run(run(group, options.rounds)))


if __name__ == "__main__":
    main()
