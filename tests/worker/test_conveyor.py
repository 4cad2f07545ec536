import time
from random import Random

import pytest

from worker.conveyor import Conveyor


@pytest.mark.parametrize("threads", [1, 4])
def test_results_keep_the_order_of_their_items(threads):
    def work(item):
        time.sleep(Random(item).random() / 200)
        return item

    finished = []
    conveyor = Conveyor(work, finished.append, threads)
    for item in range(60):
        conveyor.put(item)
        assert item - len(finished) <= threads
    conveyor.drain()
    assert finished == list(range(60))


@pytest.mark.parametrize("threads", [1, 4])
def test_a_failed_item_is_raised_to_the_sender(threads):
    conveyor = Conveyor(lambda item: 1 / item, lambda _: None, threads)
    with pytest.raises(ZeroDivisionError):
        for item in (1, 0, 2):
            conveyor.put(item)
        conveyor.drain()
