import numpy as np
import pytest
from scipy import sparse

from models.recipes.coyote.normalising import Normaliser
from models.recipes.coyote.optimisers import binary_coyote, salp_swarm
from models.recipes.coyote.rbm import BoltzmannMachine
from models.recipes.coyote.selection import WordSelector
from models.recipes.options import SELECTORS

SEEDS = range(5)


def counted(cost):
    def counting(point):
        counting.costs.append(cost(point))
        return counting.costs[-1]

    counting.costs = []
    return counting


@pytest.mark.parametrize("seed", SEEDS)
def test_coyotes_beat_random_search_at_finding_a_hidden_pattern(seed):
    random = np.random.default_rng(100 + seed)
    hidden, trials = random.random(60) < 0.3, 1500
    wrong_bits = counted(lambda bits: np.sum(bits != hidden))
    found = binary_coyote(wrong_bits, len(hidden), trials, seed)
    by_chance = ((random.random((trials, len(hidden))) < 0.5) != hidden).sum(axis=1).min()
    assert len(wrong_bits.costs) == trials
    assert np.sum(found != hidden) == min(wrong_bits.costs) < by_chance / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_salps_beat_random_search_at_finding_the_bottom_of_a_bowl(seed):
    random = np.random.default_rng(100 + seed)
    lower, upper, trials = np.full(6, -20.0), np.full(6, 100.0), 1000
    bottom = random.uniform(lower, upper)
    distance = counted(lambda point: np.linalg.norm(point - bottom))
    found = salp_swarm(distance, lower, upper, trials, seed)
    by_chance = np.linalg.norm(random.uniform(lower, upper, (trials, 6)) - bottom, axis=1).min()
    assert len(distance.costs) == trials
    assert np.linalg.norm(found - bottom) == min(distance.costs) < by_chance / 2


@pytest.mark.parametrize("trials", [1, 2, 3, 7])
def test_searches_keep_to_a_tiny_budget(trials):
    cost = counted(np.sum)
    binary_coyote(cost, 1, trials)
    salp_swarm(cost, np.zeros(1), np.ones(1), trials)
    assert len(cost.costs) == 2 * trials


def test_boltzmann_machines_reconstruction_error_falls():
    random = np.random.default_rng(0)
    patterns = random.random((4, 30)) < 0.5
    noisy = patterns[random.integers(4, size=1000)] ^ (random.random((1000, 30)) < 0.02)
    errors = BoltzmannMachine(12, rate=0.3, epochs=10).fit(noisy.astype(np.float32)).errors_
    assert errors[-1] < errors[len(errors) // 4] < errors[0]
    assert errors[-1] < errors[0] / 3


@pytest.mark.parametrize("method", SELECTORS)
def test_selector_keeps_the_words_that_tell_the_classes_apart(method):
    random = np.random.default_rng(0)
    words = random.random((600, 30)) < 0.15
    selector = WordSelector(method, trials=600).fit(
        sparse.csr_matrix(words, dtype=np.float32), words[:, :3].any(axis=1)
    )
    assert {0, 1, 2} <= set(selector.kept_)
    assert len(selector.kept_) <= 15


def test_normaliser_spells_numbers_mends_typos_and_drops_the_unknown():
    normaliser = Normaliser().fit(["you're so stupid two good"] * 3)
    typed = ["You're STUPDI 2 @user_07", "stpid stuppid stupod goooood xylophone"]
    assert normaliser.transform(typed) == ["youre stupid two", "stupid stupid stupid good"]
