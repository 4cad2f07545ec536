import asyncio
from random import Random

from worker.tray import Tray


def test_every_item_is_taken_once_in_order_and_no_step_passes_the_capacity_by_more_than_one_item():
    chance = Random(0)
    sizes = [chance.choice((1, 1, 1, 30, 250)) for _ in range(2000)]

    async def run():
        tray, steps = Tray(100, longest_wait=0.001), []

        async def fill():
            for number, size in enumerate(sizes):
                await tray.put(number, size)
                await asyncio.sleep(0.002 * (chance.random() < 0.01))

        async def empty():
            while sum(map(len, steps)) < len(sizes):
                steps.append(await tray.take())

        await asyncio.wait_for(asyncio.gather(fill(), empty()), 30)
        return steps

    steps = asyncio.run(run())
    assert [number for step in steps for number in step] == list(range(len(sizes)))
    assert all(step and sum(sizes[number] for number in step[:-1]) < 100 for step in steps)
    assert max(map(len, steps)) > 5
