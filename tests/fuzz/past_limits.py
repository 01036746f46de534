"""Goes to each of `Limits`, and then just past it. `python -m tests.fuzz.past_limits NAME FOLDER` uses the default."""

import asyncio
import json
import resource
import sys
from pathlib import Path

from mcp_jobs import Job, Limits
from tests.server.events.receiver import Receiver
from tests.server.events.wire import error_of, serving
from tests.support.driving import refusal
from tests.support.waiting import until

MOST_MEMORY = 1536 * 2**20
MOST_CPU = 120  # seconds


async def value_of(site, handler, **arguments):
    if handler.__name__ not in site.tools:
        site.server.job()(handler)
        site.tools.add(handler.__name__)
    return await site.jobs.result((await site.jobs.submit(handler.__name__, arguments)).job_id)


async def is_refused(work, limit):
    error = await refusal(work)
    assert (error.code, f"the `{limit}` limit is" in error.message, bool(error.hint)) == ("limit_exceeded", True, True)


async def arguments(site, most):
    async def measure(text: str) -> int:
        return len(text)

    room = most - len('{"text":""}')
    assert await value_of(site, measure, text="x" * room) == room
    await is_refused(value_of(site, measure, text="x" * (room + 1)), "arguments")
    await is_refused(value_of(site, measure, text="x" * (room - 1) + "é"), "arguments")


async def result(site, most):
    async def make(size: int) -> str:
        return "x" * size

    async def keep(job: Job) -> None:
        for key in "ab":
            await job.step(key, make, most // 2 - 1)

    async def write(letter: str, job: Job) -> None:
        job.write("text", letter * (most // len(letter.encode()) + 1))

    assert len(await value_of(site, make, size=most - 2)) == most - 2
    await is_refused(value_of(site, make, size=most - 1), "result")
    await is_refused(value_of(site, keep), "result")
    for letter in "x🎁":
        await is_refused(value_of(site, write, letter=letter), "result")


async def inline(site, most):
    async def read(tool, **arguments):
        return (await site.ada.request("tools/call", name=tool, arguments=arguments))["structuredContent"]

    room = most - len('{"text":""}')
    assert (await read("job_wait", jobId=await site.finish("big", size=room)))["result"] == {"text": "x" * room}
    job_id = await site.finish("big", size=room + 1)
    assert "result" not in await read("job_wait", jobId=job_id)
    pages = [(await read("job_result", jobId=job_id, page=page))["text"] for page in (1, 2)]
    assert json.loads("".join(pages)) == {"text": "x" * (room + 1)}


async def event(site, most):
    async def report(size: int, job: Job) -> str:
        job.log("🎁" * most)
        job.write("text", "\0" * most)
        job.partial("part", "x" * size)
        return job.id

    job_id = await value_of(site, report, size=most - 300)
    assert (
        max([len(json.dumps(each.to_wire(), ensure_ascii=False).encode()) async for each in site.jobs.events(job_id)])
        <= most
    )
    await is_refused(value_of(site, report, size=most - 1), "event")
    await site.jobs.send(job_id, "key", "x" * (most - 2))
    await is_refused(site.jobs.send(job_id, "key", "x" * (most - 1)), "event")
    await is_refused(site.pay(1, note="x" * most), "event")


async def events_per_job(site, most):
    async def report(job: Job) -> None:
        for number in range(most + 1):
            job.partial("count", number)

    await value_of(site, report)
    [job] = await site.jobs.list()
    *_, last, end = [event async for event in site.jobs.events(job.job_id)]
    assert (last.data, end.type) == (most, "job.completed") and job.sequence <= most + 2


async def unfinished_per_owner(site, most):
    @site.server.job(wait=0)
    async def stay(number: int, job: Job) -> None:
        await job.sleep("long", 3600)

    async def start(caller, number):
        return (await caller.request("tools/call", name="stay", arguments={"number": number}))["structuredContent"]

    for number in range(most - 1):
        await site.jobs.submit("stay", {"number": number}, owner="idp#ada")
    last, refused = await start(site.ada, -1), await start(site.ada, -2)
    assert "the `unfinished_per_owner` limit is" in refused["error"]["message"]
    assert "jobId" in await start(site.bob, -2)
    await site.jobs.cancel(last["jobId"])
    await site.jobs.wait(last["jobId"])
    assert "jobId" in await start(site.ada, -2)


async def subscriptions_per_owner(site, most):
    @site.server.job()
    async def stay(job: Job) -> None:
        await job.sleep("long", 3600)

    async def subscribe():
        job = await site.jobs.submit("stay", owner="idp#ada")
        return await site.ada.subscribe("job.finished", receiver.url, {"jobId": job.job_id})

    async with Receiver() as receiver:
        for _ in range(most):
            await subscribe()
        assert (await error_of(subscribe())).data == {"limit": "subscriptions_per_owner", "max": most}


async def running_per_owner(site, most):
    running, free = [], asyncio.Event()

    @site.server.job()
    async def hold() -> None:
        running.append(None)
        await free.wait()

    started = [await site.jobs.submit("hold", owner="idp#ada") for _ in range(most + 1)]
    await until(lambda: len(running) >= most)
    await site.finish(owner="idp#bob")  # so the worker has looked for work since
    assert (len(running), (await site.jobs.get(started[-1].job_id)).status) == (most, "pending")
    free.set()
    await site.jobs.result(started[-1].job_id)


async def children(site, most):
    async def spread(counts: list[int], job: Job) -> None:
        for number, count in enumerate(counts):
            assert await job.map(str(number), "add", [{"a": 1, "b": 2}] * count) == [3] * count
            done.add(count)

    done = set()
    await is_refused(value_of(site, spread, counts=[most + 1]), "children")
    await is_refused(value_of(site, spread, counts=[most, 1]), "children")
    assert done == {most}


async def depth(site, most):
    async def descend(levels: int, job: Job) -> int:
        return levels and 1 + await job.call("down", "descend", {"levels": levels - 1})

    assert await value_of(site, descend, levels=most) == most
    await is_refused(value_of(site, descend, levels=most + 1), "depth")


async def files(site, most):
    async def attach(sizes: list[int], job: Job) -> None:
        for size in sizes:
            with (path := site.folder / str(size)).open("wb") as file:
                file.truncate(size)
            await job.attach(path)

    await value_of(site, attach, sizes=[1, most - 1])
    await is_refused(value_of(site, attach, sizes=[1, most]), "files")
    await is_refused(value_of(site, attach, sizes=[most + 1]), "files")


async def try_limit(name, ledger, folder, most):
    async with serving(ledger, limits={name: most}, files=folder / "files") as site:
        site.tools, site.folder = set(), folder
        await globals()[name](site, most)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU, MOST_CPU))
    name, folder = sys.argv[1], Path(sys.argv[2])
    asyncio.run(try_limit(name, str(folder / "ledger.db"), folder, getattr(Limits(), name)))
    used = resource.getrusage(resource.RUSAGE_SELF)
    print(f"{name}: {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss // 1024} MiB")
