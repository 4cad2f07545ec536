"""Scored posts for the queue's benchmarks, made with no model so that only the queue is timed."""

import random
import time
import uuid

from benchmarks.harness import distinct_texts, example_texts
from connectors.batch import Batch
from connectors.post import Post
from models.verdict import CATEGORIES, SEVERITIES
from tests.models.verdicts import verdicts_from


def scored_batches(count, flagged_share, batch_size, queue, seed=0):
    """Posts as X gives them. Most are at a target of their own; a few targets and authors draw a third of them."""
    chance, start = random.Random(seed), time.time()
    texts = distinct_texts(example_texts(label="1"), count, seed)

    def account(kind, number):
        return f"{kind}_{int(chance.paretovariate(0.5))}" if chance.random() < 1 / 3 else f"user_{kind[0]}{number}"

    def post(number):
        id, author, target = str(10**18 + number), account("author", number), account("target", number)
        link, written = f"https://x.com/i/status/{id}", start + number / 100
        return Post(next(texts), id, source="x", author=author, targets=(target,), time=written, link=link)

    for first in range(0, count, batch_size):
        posts = [post(number) for number in range(first, min(first + batch_size, count))]
        verdicts = verdicts_from(
            [round((chance.random() + (chance.random() < flagged_share)) * 0.4999 + 0.0001, 4) for _ in posts],
            category=chance.choices(CATEGORIES, (1, 4, 4, 1, 40), k=len(posts)),
            severity=chance.choices(SEVERITIES, k=len(posts)),
            urgent=[chance.random() < 0.002 for _ in posts],
        )
        yield Batch(uuid.uuid4().hex, queue, posts), verdicts
