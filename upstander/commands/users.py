"""upstander users: who may use the console and the API."""

import argparse
import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from upstander import settings, wiring
from upstander.terminal import print_json, print_table

if TYPE_CHECKING:
    from review.web.accounts import Accounts

ACTIONS = {
    "add": "add a user, and print their token and a one-time login link",
    "list": "list the users",
    "link": "print a new one-time login link",
    "token": "print a new token, which ends the old one and the user's sessions",
    "revoke": "remove a user, with their token, links and sessions",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, summary in ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name != "list":
            action.add_argument("name", metavar="NAME", help="the name that the audit log shows")
        if name == "add":
            roles = ("moderator", "admin")
            action.add_argument("--role", choices=roles, default="moderator", help="(default moderator)")
        settings.add_redis(action)
        settings.add_json(action)


def run(args: argparse.Namespace) -> int:
    from review.web.accounts import Accounts

    with wiring.open_redis(args) as redis:
        accounts = Accounts(redis)
        if args.action == "list":
            _list(accounts, args.json)
        elif args.action == "revoke":
            accounts.revoke(args.name)
            print(f"Revoked {args.name}.", file=sys.stderr)
            if args.json:
                print_json([{"name": args.name, "revoked": True}])
        else:
            _print_secrets(_issue(accounts, args), args)
    return 0


def _issue(accounts: Accounts, args: argparse.Namespace) -> dict[str, str]:
    issued = {}
    if args.action == "add":
        issued["token"] = accounts.add(args.name, args.role)
    if args.action == "token":
        issued["token"] = accounts.replace_token(args.name)
    else:
        issued["link"] = accounts.new_link(args.name)
    return issued


def _print_secrets(issued: dict[str, str], args: argparse.Namespace) -> None:
    if args.json:
        print_json([{"name": args.name, **issued}])
        return
    captions = {"token": "API token (shown only now):", "link": "Login link (works once, within a day):"}
    for kind, secret in issued.items():
        print(captions[kind], file=sys.stderr)
        print(secret, flush=True)


def _list(accounts: Accounts, as_json: bool) -> None:
    users = accounts.users()
    if as_json:
        print_json(users)
    elif users:
        rows = [(user.name, user.role, _day(user.created), _day(user.last_login)) for user in users]
        print_table(("name", "role", "added", "last login"), rows)
    else:
        print("There are no users yet; add one with `upstander users add NAME`.", file=sys.stderr)


def _day(moment: float | None) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M} UTC" if moment else "never"
