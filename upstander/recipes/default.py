"""upstander train default"""

import argparse
import logging
from typing import TYPE_CHECKING

from upstander import settings

if TYPE_CHECKING:
    from models.bundle import Manifest

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.setting(parser, "--data", "the folder of corpora", type=settings.folder, required=True, metavar="DIR")
    settings.setting(parser, "--jobs", "folds to fit at once", 2, type=settings.count, metavar="N")
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        type=settings.folder,
        metavar="PATH",
        help="a CSV file, or a folder of them, whose texts must not be trained on; may be repeated",
    )


def train(args: argparse.Namespace) -> "Manifest":
    from models.corpora.catalogue import training_rows
    from models.training.default import train_default

    log.info("Reading the corpora in %s", args.data)
    return train_default(training_rows(args.data, args.exclude), args.out, args.seed, args.jobs)
