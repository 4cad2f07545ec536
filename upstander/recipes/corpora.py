"""The flags that choose the English corpora."""

import argparse
import logging
from typing import TYPE_CHECKING

from upstander import settings

if TYPE_CHECKING:
    from models.corpora.row import Row

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.setting(parser, "--data", "the folder of corpora", type=settings.folder, required=True, metavar="DIR")
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        type=settings.folder,
        metavar="PATH",
        help="a CSV file, or a folder of them, whose texts must not be trained on; may be repeated",
    )


def rows(args: argparse.Namespace) -> list[Row]:
    from models.corpora.catalogue import training_rows

    log.info("Reading the corpora in %s", args.data)
    return training_rows(args.data, args.exclude)
