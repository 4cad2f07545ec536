"""upstander doctor: checks the settings, servers and model, and says what to mend."""

import argparse

from upstander import settings
from upstander.terminal import print_json, print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.add_model(parser)
    settings.add_queue(parser)
    settings.add_kafka(parser)
    settings.add_group(parser)
    settings.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from upstander.checks import check_all

    findings = list(check_all(args))
    if args.json:
        print_json(findings)
    else:
        rows = [(found.check, "ok" if found.ok else "MEND", found.detail) for found in findings]
        print_table(("check", "", "detail"), rows, wrap="detail")
    return 0 if all(found.ok for found in findings) else 1
