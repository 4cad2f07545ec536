"""Two swarm searches. Each calls `cost` exactly `trials` times, and returns the cheapest point that it tried."""

from collections.abc import Callable, Generator
from math import exp, inf

import numpy as np
from numpy.random import Generator as Random

from models.compiled import Array

Search = Generator[Array, float]  # yields each point to try, and is sent its cost


def _run(search: Search, cost: Callable[[Array], float], trials: int) -> Array:
    best = point = next(search)
    lowest = inf
    for _ in range(trials):
        if (found := cost(point)) < lowest:
            best, lowest = point.copy(), found
        point = search.send(found)
    return best


def binary_coyote(cost: Callable[[Array], float], bits: int, trials: int, seed: int = 0) -> Array:
    """Coyote optimisation (Pierezan and Coelho 2018) over arrays of booleans, with a V-shaped transfer function."""
    return _run(_coyotes(bits, np.random.default_rng(seed)), cost, trials)


def _coyotes(bits: int, random: Random, packs: int = 6, size: int = 5) -> Search:
    coyotes = random.random((packs, size, bits)) < 0.5
    costs, ages = np.empty((packs, size)), np.zeros((packs, size), int)
    for place in np.ndindex(packs, size):
        costs[place] = yield coyotes[place]
    while True:
        for pack in range(packs):
            yield from _learn(coyotes[pack], costs[pack], random)
            yield from _breed(coyotes[pack], costs[pack], ages[pack], random)
        if random.random() < 0.005 * size**2:  # two coyotes change packs
            pair, members = random.choice(packs, 2, replace=False), random.integers(size, size=2)
            for table in (coyotes, costs, ages):
                table[pair, members] = table[pair[::-1], members[::-1]]
        ages += 1


def _learn(pack: Array, costs: Array, random: Random) -> Search:
    """Each coyote is drawn towards the alpha and the pack's median, and keeps the change only if it is better."""
    alpha, tendency = pack[costs.argmin()].astype(float), np.median(pack.astype(float), axis=0)
    for number, coyote in enumerate(pack):
        first, second = pack[random.choice(np.delete(np.arange(len(pack)), number), 2, replace=False)]
        moved = (coyote + random.random() * (alpha - first) + random.random() * (tendency - second)).clip(0, 1)
        changed = coyote ^ (random.random(len(coyote)) < np.abs(np.tanh(moved - coyote)))
        if (changed != coyote).any() and (cost := (yield changed)) < costs[number]:
            pack[number], costs[number] = changed, cost


def _breed(pack: Array, costs: Array, ages: Array, random: Random) -> Search:
    """A pup takes each bit from a parent or, rarely, by chance. It replaces the oldest coyote that it beats."""
    bits = pack.shape[1]
    mother, father = pack[random.choice(len(pack), 2, replace=False)]
    pup = np.where(random.random(bits) < 0.5, mother, father)
    pup = np.where(random.random(bits) < 1 / bits, random.random(bits) < 0.5, pup)
    cost = yield pup
    if len(beaten := np.flatnonzero(costs > cost)):
        oldest = beaten[np.lexsort((costs[beaten], ages[beaten]))[-1]]
        pack[oldest], costs[oldest], ages[oldest] = pup, cost, 0


def salp_swarm(cost: Callable[[Array], float], lower: Array, upper: Array, trials: int, seed: int = 0) -> Array:
    """The salp swarm algorithm (Mirjalili et al. 2017), between these bounds."""
    # The published step is lopsided unless the lower bound is 0, so the swarm lives in the unit cube.
    search = _salps(len(lower), trials, np.random.default_rng(seed))
    return lower + (upper - lower) * _run(search, lambda point: cost(lower + (upper - lower) * point), trials)


def _salps(dimensions: int, trials: int, random: Random) -> Search:
    size = int(np.clip(trials**0.5, 2, 30))
    chain = random.random((size, dimensions))
    food, lowest = chain[0], inf
    for tried in range(size, trials + 2 * size, size):
        for salp in chain:
            if (cost := (yield salp)) < lowest:
                food, lowest = salp.copy(), cost
        reach = 2 * exp(-((4 * tried / trials) ** 2))
        leaders = size // 2
        chain[:leaders] = food + reach * random.uniform(-1, 1, (leaders, dimensions))
        for follower in range(leaders, size):
            chain[follower] = (chain[follower] + chain[follower - 1]) / 2
        chain = chain.clip(0, 1)
