"""upstander evaluate: measures one model, or two side by side, on a labelled file."""

import argparse
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from models.evaluation.confusion import MEASURES, ratio
from models.verdict import Verdicts
from upstander import inputs, settings, wiring
from upstander.errors import UsageError
from upstander.figures import print_matrix
from upstander.terminal import harmless, print_json, print_table

if TYPE_CHECKING:
    from connectors.files.reader import PostFile
    from models.evaluation.results import Labelled, Results

log = logging.getLogger(__name__)

Scored = tuple["Labelled", list[Verdicts]]  # by model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file of labelled posts, or - for standard input")
    settings.add_model(parser)
    settings.setting(
        parser, "--compare", "a second bundle to measure beside the first", type=settings.folder, metavar="DIR"
    )
    settings.setting(parser, "--compare-mode", "the second model's mode", **settings.MODE)
    settings.setting(parser, "--report", "write an HTML report here", type=settings.folder, metavar="PATH")
    settings.add_threads(parser)
    settings.add_json(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from models.evaluation.results import Changes, Results
    from worker.conveyor import Conveyor

    if args.report:
        from models.evaluation.report import render
        from models.evaluation.words import Words

        _check_report_path(args.report, args.file)
        words = Words()
    choices = [args]
    if args.compare or args.compare_mode:
        second = {"model": args.compare or args.model, "mode": args.compare_mode or args.mode}
        choices.append(argparse.Namespace(**vars(args) | second))
    with inputs.open_file(args.file, args, need="labels") as file:
        detectors = [wiring.load_detector(choice) for choice in choices]
        models = [Results(d.name, choice.mode, d.threshold) for d, choice in zip(detectors, choices, strict=True)]
        changes = Changes()

        def score(posts: Labelled) -> Scored:
            return posts, [detector.score(posts.texts, posts.languages) for detector in detectors]

        def count(scored: Scored) -> None:
            posts, verdicts = scored
            for results, own in zip(models, verdicts, strict=True):
                results.add(posts, own)
            changes.add(posts.labels, verdicts[0], verdicts[-1])
            if args.report:
                words.add(posts.texts, posts.classes)

        conveyor = Conveyor(score, count, args.threads)
        for posts in _labelled(file):
            conveyor.put(posts)
        conveyor.drain()

    if args.json:
        figures = [results.figures() for results in models]
        print_json([figures[0], *(second | vars(changes) for second in figures[1:])])
    else:
        _print(models)
        if len(models) > 1:
            print(f"\n{changes}")
    if args.report:
        args.report.write_text(render(Path(file.name).name, models, changes, words), encoding="utf-8")
        log.info("Wrote the report to %s", harmless(str(args.report)))


def _check_report_path(report: Path, file: str) -> None:
    if report.is_dir() or not report.parent.is_dir():
        raise UsageError(f"A report cannot be written at {report}; give --report a file in a folder that exists.")
    if report.resolve() == Path(file).resolve():
        raise UsageError(f"The report would overwrite {file}; give --report another path.")


def _labelled(file: PostFile) -> Iterator[Labelled]:
    import numpy as np

    from models.evaluation.results import Classes, Labelled
    from upstander.progress import progress_bar

    classes, labelled, unlabelled = Classes(), 0, 0
    with progress_bar() as progress:
        task = progress.add_task(harmless(file.name), total=file.size, posts=0)
        for batch in file:
            written = file.classes or [None] * len(batch)
            names = [
                classes.name(name, post.label)
                for post, name in zip(batch, written, strict=True)
                if post.label is not None
            ]
            posts = [post for post in batch if post.label is not None]
            labelled, unlabelled = labelled + len(posts), unlabelled + len(batch) - len(posts)
            yield Labelled(
                ids=[post.id for post in posts],
                texts=[post.text for post in posts],
                languages=[post.language for post in posts],
                labels=np.array([post.label for post in posts], bool),
                classes=names,
            )
            progress.update(task, completed=file.position, posts=labelled)
    if not labelled:
        raise UsageError(f"{file.name} has no labelled posts; name the column of labels with --label-column.")
    if unlabelled:
        log.warning("Left out %s posts that have no label.", f"{unlabelled:,}")


def _print(models: Sequence[Results]) -> None:
    names, figures = [f"{model.model} {model.mode}" for model in models], [model.figures() for model in models]
    print_table(
        [f"{figures[0]['posts']:,} posts", *names],
        [
            *([name, *(ratio(own[key]) for own in figures)] for key, name in MEASURES.items()),
            ["threshold", *(model.threshold for model in models)],
        ],
    )
    for name, model in zip(names, models, strict=True):
        print()
        print_matrix(model.confusion, name)
    if len(classes := figures[0]["classes"]) > 2:
        print()
        print_table(
            ["share flagged", "posts", *names],
            [
                [
                    name,
                    f"{counts['posts']:,}",
                    *(ratio(own["classes"][name]["flagged"] / counts["posts"]) for own in figures),
                ]
                for name, counts in classes.items()
            ],
        )
