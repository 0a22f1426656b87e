"""How requests are gathered into batches."""

import asyncio
import threading

import pytest

from graphrec.web.queues import Batcher, Queue


@pytest.mark.parametrize(("more", "patience"), [(4, 3600), (1, 0.01)])
def test_a_second_batch_starts_when_half_full_or_overdue(more, patience):
    batches, released = [], threading.Event()

    def answer(jobs):
        batches.append(jobs)
        if jobs == ["slow"]:
            released.wait(60)
        return jobs

    async def main():
        batcher = Batcher(Queue("test", 2, 100, 30), answer, 8, patience)
        slow, others = asyncio.create_task(batcher.ask("slow")), []
        for job in range(more):
            await asyncio.sleep(0.002)
            others.append(asyncio.create_task(batcher.ask(job)))
        assert await asyncio.gather(*others) == list(range(more))
        assert not slow.done()
        released.set()
        assert await slow == "slow"

    asyncio.run(main())
    assert batches == [["slow"], list(range(more))]
