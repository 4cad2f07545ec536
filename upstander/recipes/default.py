"""upstander train default"""

import argparse
from typing import TYPE_CHECKING

from upstander import settings
from upstander.errors import UsageError
from upstander.recipes import corpora

if TYPE_CHECKING:
    from models.bundle import Manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpora.add_arguments(parser)
    settings.add_home(parser)
    help = "cpu tunes one large teacher; gpu tunes two, on more rows; polish and cases need none, and go on --from"
    settings.setting(parser, "--plan", help, "cpu", **settings.one_of("cpu", "gpu", "polish", "cases"))
    help = "rows to tune on, in place of the plan's number; every stage grows or shrinks with it"
    settings.setting(parser, "--rows", help, type=settings.count, metavar="N")
    help = "a bundle whose networks to go on from, in place of the pretrained model"
    parser.add_argument("--from", dest="start", type=settings.folder, metavar="DIR", help=help)
    parser.add_argument(
        "--leave-out",
        action="append",
        default=[],
        metavar="CORPUS",
        help="a corpus to fit nothing to, so that it can stand for posts from elsewhere; may be repeated",
    )


def train(args: argparse.Namespace) -> Manifest:
    from models.bundle import Bundle
    from models.corpora.catalogue import CORPORA
    from models.recipes.extras import require

    if unknown := set(args.leave_out) - CORPORA.keys():
        raise UsageError(f"--leave-out does not know {min(unknown)}; the corpora are {', '.join(CORPORA)}.")
    require("The default recipe (unlike `upstander train fast`)", "torch", "transformers", "onnx")
    start = Bundle(args.start) if args.start else None
    rows = corpora.rows(args)

    from models.training.context.plan import PLANS
    from models.training.context.recipe import train_cascade

    plan = PLANS[args.plan].sized(args.rows) if args.rows else PLANS[args.plan]
    return train_cascade(rows, args.out, args.home / "training", args.seed, args.leave_out, plan, start)
