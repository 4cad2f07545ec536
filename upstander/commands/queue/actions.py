"""What each action of `upstander queue` asks of the desk."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice, takewhile

from review.desk import Desk
from review.records import AuditEntry, Filter, Outcome
from review.refusals import MAX_COUNT
from upstander.commands.queue import tables
from upstander.commands.queue.arguments import TABLE_ROWS
from upstander.errors import UsageError
from upstander.terminal import harmless, print_json


def stats_command(desk: Desk, args: Namespace) -> None:
    _print(desk.stats(), tables.print_fields, args)


def list_command(desk: Desk, args: Namespace) -> None:
    same = ("state", "category", "severity", "min_score", "author", "target", "case", "search")
    where = Filter(without=_without(args), moderator=args.by, **{name: getattr(args, name) for name in same})
    _print_rows(desk.items(where), tables.print_items, args, empty=f"No {args.state} posts to show in {desk.queue}.")


def pull_command(desk: Desk, args: Namespace) -> None:
    sizes = (min(args.count - start, MAX_COUNT) for start in range(0, args.count, MAX_COUNT))
    pulls = (desk.pull(args.moderator, size, lease=args.lease, without=_without(args)) for size in sizes)
    items = chain.from_iterable(takewhile(bool, pulls))
    _print_rows(items, tables.print_pulled, args, empty=f"Nothing in {desk.queue} is waiting for you.")


def decide_command(desk: Desk, args: Namespace) -> int:
    details = {"note": args.note, "category": args.category}
    if len(args.ids) > 1:
        return _print_outcome(desk.decide_many(args.ids, args.decision, args.moderator, **details), "Decided", args)
    item = desk.decide(args.ids[0], args.decision, args.moderator, **details)
    _confirm(f"{item.state.capitalize()} {item.id}.", item, args)
    return 0


def decide_case_command(desk: Desk, args: Namespace) -> int:
    outcome = desk.decide_case(args.case, args.decision, args.moderator, note=args.note, category=args.category)
    return _print_outcome(outcome, "Decided", args)


def undo_command(desk: Desk, args: Namespace) -> int:
    return _print_outcome(desk.undo(args.moderator, args.id, anyones=args.force), "Undid the decision on", args)


def show_command(desk: Desk, args: Namespace) -> None:
    _print(desk.item(args.id), tables.print_fields, args)
    if not args.json and (history := desk.history(args.id)):
        print()
        tables.print_audit(history)


def renew_command(desk: Desk, args: Namespace) -> None:
    item = desk.renew(args.id, args.moderator, lease=args.lease)
    _confirm(f"{item.id} is yours for {args.lease:g} more seconds.", item, args)


def skip_command(desk: Desk, args: Namespace) -> None:
    desk.skip(args.id, args.moderator)
    _confirm(f"{args.id} goes to someone else.", {"id": args.id, "skipped": True}, args)


def cases_command(desk: Desk, args: Namespace) -> None:
    _print_rows(_pages(desk.cases), tables.print_cases, args, empty=f"No open cases in {desk.queue}.")


def dead_letters_command(desk: Desk, args: Namespace) -> None:
    _print_rows(_pages(desk.dead_letters), tables.print_letters, args, empty=f"No dead letters in {desk.queue}.")


def audit_command(desk: Desk, args: Namespace) -> None:
    def entries(cursor: str | None = "") -> Iterator[AuditEntry]:
        while cursor is not None:
            page = desk.audit(limit=250, cursor=cursor, moderator=args.by)
            yield from page.entries
            cursor = page.next

    _print_rows(entries(), tables.print_audit, args, empty=f"No audit entries to show in {desk.queue}.")


def export_command(desk: Desk, args: Namespace) -> None:
    lines = desk.export("jsonl" if args.json else "csv")
    if sys.stdout.isatty():
        lines = (harmless(line.decode("utf-8-sig").rstrip()).encode() + b"\n" for line in lines)
    sys.stdout.buffer.writelines(lines)


def report_command(desk: Desk, args: Namespace) -> None:
    _print(desk.dashboard("month"), tables.print_report, args)


def preview_command(desk: Desk, args: Namespace) -> None:
    _print(desk.preview_threshold(args.threshold), tables.print_preview, args)


def settings_command(desk: Desk, args: Namespace) -> None:
    if "threshold" in args:
        desk.set_threshold(args.threshold, args.moderator)
    if "sample_rate" in args:
        desk.set_sample_rate(args.sample_rate, args.moderator)
    if "retention_days" in args:
        desk.set_retention(args.retention_days, args.moderator)
    _print(desk.settings(), tables.print_settings, args)


def webhook_command(desk: Desk, args: Namespace) -> None:
    if args.retry:
        retried = desk.retry_webhooks()
        _confirm(f"Back in the outbox: {retried:,}.", {"retried": retried}, args)
        return
    secret = desk.set_webhook(args.url, args.moderator)
    _confirm("Signing secret (shown only now):" if secret else "Webhooks are off.", {"secret": secret}, args)
    if secret and not args.json:
        print(secret)


def erase_command(desk: Desk, args: Namespace) -> None:
    _ask(f"This removes all that {args.author} wrote from {desk.queue}, undecided posts too", args)
    erased = desk.erase_author(args.author, args.moderator)
    counts = f"posts: {erased.posts:,}, quotes in replies: {erased.quotes:,}, dead letters: {erased.dead_letters:,}"
    _confirm(f"Erased {counts}.", erased, args)


def clear_command(desk: Desk, args: Namespace) -> None:
    stats = desk.stats()
    posts = f"{stats.pending + stats.claimed:,} open and {stats.decided:,} decided posts"
    _ask(f"This deletes the queue {desk.queue}, with {posts} and its audit log", args)
    desk.clear()
    _confirm(f"Cleared {desk.queue}.", {"queue": desk.queue, "cleared": True}, args)


def _ask(consequence: str, args: Namespace) -> None:
    if args.yes:
        return
    if not sys.stdin.isatty():
        raise UsageError(f"{consequence}; add --yes to go ahead.")
    print(f"{harmless(consequence)}. Type yes to go ahead: ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() != "yes":
        raise UsageError("Nothing was changed.")


def _without(args: Namespace) -> tuple[str, ...]:
    return tuple((args.without or "").replace(",", " ").split())


def _pages[T](fetch: Callable[..., list[T]]) -> Iterator[T]:
    return chain.from_iterable(takewhile(bool, (fetch(limit=100, offset=offset) for offset in count(0, 100))))


def _print_rows[T](rows: Iterable[T], print_table: Callable[[Sequence[T]], None], args: Namespace, empty: str) -> None:
    rows = iter(rows)
    if args.json:
        rows = islice(rows, min(args.count or sys.maxsize, sys.maxsize))
        while part := list(islice(rows, 250)):
            print_json(part)
    elif shown := list(islice(rows, min(args.count or TABLE_ROWS, sys.maxsize))):
        print_table(shown)
        if not args.count and next(rows, None):
            print(f"These are the first {TABLE_ROWS}; --count N shows more.", file=sys.stderr)
    else:
        print(empty, file=sys.stderr)


def _print[T](record: T, print_table: Callable[[T], None], args: Namespace) -> None:
    if args.json:
        print_json([record])
    else:
        print_table(record)


def _print_outcome(outcome: Outcome, verb: str, args: Namespace) -> int:
    for reason in outcome.refused.values():
        print(harmless(reason), file=sys.stderr)
    _confirm(f"{verb} {outcome.done[0] if len(outcome.done) == 1 else f'{len(outcome.done):,} posts'}.", outcome, args)
    return 1 if outcome.refused else 0


def _confirm(message: str, record: object, args: Namespace) -> None:
    print(harmless(message), file=sys.stderr)
    if args.json:
        print_json([record])
