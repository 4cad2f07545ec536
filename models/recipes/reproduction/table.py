"""Runs the experiments, and sums each up in a row."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import msgspec

from models.recipes.extras import require
from models.recipes.options import Options
from models.recipes.reproduction.experiments import Experiment
from models.recipes.reproduction.runs import Result, Run, results


class Line(msgspec.Struct, frozen=True):
    """Accuracies and F1 are in per cent, and are means over seeds. None was not measured."""

    group: str
    system: str
    task: str
    paper: float | None
    ours: float | None  # under the paper's protocol
    twin_free: float | None
    spread: float | None  # standard deviation of `ours`, or else of `twin_free`; so too for the next four
    seeds: int
    f1: float
    training_seconds: float
    posts_per_second: int
    shipped_design: float | None  # on the splits of `twin_free`


class Plan(NamedTuple):
    as_published: list[Run]
    twin_free: list[Run]
    shipped: list[Run]


def reproduce(
    experiments: Sequence[Experiment], budget: Options, seeds: int | None, file: Path, jobs: int
) -> list[Line]:
    require("This part of the table", *{module for experiment in experiments for module in experiment.recipe.needs})
    assert budget.data
    for protocol in dict.fromkeys(experiment.protocol for experiment in experiments):
        protocol.split(budget.data, 0)  # a missing corpus is reported before any time is spent
    plans = [_plan(experiment, budget, seeds) for experiment in experiments]
    done = results([run for plan in plans for runs in plan for run in runs], file, jobs)
    return [
        _line(experiment, *([done[run.key] for run in runs] for runs in plan))
        for experiment, plan in zip(experiments, plans, strict=True)
    ]


def _plan(experiment: Experiment, budget: Options, seeds: int | None) -> Plan:
    options = budget._replace(**experiment.options)
    as_published, twin_free = (
        [
            Run(experiment.system, experiment.recipe, experiment.protocol, free, options._replace(seed=seed))
            for seed in range(draws and (seeds or draws))
        ]
        for free, draws in zip((False, True), experiment.draws, strict=True)
    )
    shipped = [run._replace(system="the shipped design", recipe=None) for run in twin_free]
    return Plan(as_published, twin_free, [] if experiment.protocol.corpus.startswith("hashtags") else shipped)


def _line(experiment: Experiment, as_published: list[Result], twin_free: list[Result], shipped: list[Result]) -> Line:
    main = as_published or twin_free
    return Line(
        group=experiment.group,
        system=experiment.system,
        task=experiment.protocol.title,
        paper=experiment.claim,
        ours=_accuracy(as_published),
        twin_free=_accuracy(twin_free),
        spread=round(100 * stdev(result.accuracy for result in main), 2) if len(main) > 1 else None,
        seeds=len(main),
        f1=round(100 * fmean(result.f1 for result in main), 2),
        training_seconds=round(fmean(result.training_seconds for result in main), 2),
        posts_per_second=round(fmean(result.posts_per_second for result in main)),
        shipped_design=_accuracy(shipped),
    )


def _accuracy(results: list[Result]) -> float | None:
    return round(100 * fmean(result.accuracy for result in results), 2) if results else None
