"""What X sends when things go wrong, in the shapes that its documentation and its users report."""

import json
from typing import NamedTuple

PROBLEMS = "https://api.x.com/2/problems/"


class Reply(NamedTuple):
    status: int
    body: object
    headers: tuple = ()


def problem(status, title, type="about:blank", **fields):
    return Reply(status, {"title": title, "detail": title, "type": type} | fields)


def invalid(message):
    return problem(400, "Invalid Request", PROBLEMS + "invalid-request", errors=[{"message": message}])


def not_found(id):
    return {"resource_id": id, "resource_type": "tweet", "type": PROBLEMS + "resource-not-found"}


def rate_limit(reset):
    return RATE_LIMIT._replace(headers=(("x-rate-limit-reset", reset),))


STALL, CUT = "stall", "cut"
UNAUTHORIZED = problem(401, "Unauthorized")
NO_CREDIT = problem(402, "CreditsDepleted", PROBLEMS + "credits", account_id=0)
NOT_ENROLLED = problem(403, "Client Forbidden", PROBLEMS + "client-forbidden", reason="client-not-enrolled")
NO_RULES = problem(409, "ConnectionException", connection_issue="RuleConfigurationIssue")
RATE_LIMIT = problem(429, "Too Many Requests")
USAGE_CAP = problem(429, "UsageCapExceeded", PROBLEMS + "usage-capped", period="Monthly")
TOO_MANY_CONNECTIONS = problem(429, "ConnectionException", connection_issue="TooManyConnections")
HTML_503 = Reply(503, "<html><h1>Over capacity</h1></html>")
HTML_200 = Reply(200, "<html>Sign in to this network</html>")
ONLY_ERRORS = Reply(200, {"errors": [{"title": "Internal Server Error"}]})

# Last words on the stream.
CLOSE = "\r\n"
HALF_A_LINE = '{"data": {"id": "1", "te'
OPERATIONAL_DISCONNECT = json.dumps({"errors": [{"title": "operational-disconnect"}]}) + "\r\n"
