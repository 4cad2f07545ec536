"""The Redis layout: every key's name, and the numbers that Python and Lua share.

A name that ends in a colon takes a suffix. A post's id is `Post.key`. A `place` is a time of arrival less an hour for
each point of urgency, so the lowest goes first, and waiting raises a post with no write. Places are in microseconds
and event times in seconds, since Redis inserts into a small sorted set much faster when its scores are integers.
"""

from hashlib import blake2b

from models.verdict import CATEGORIES

VERSION = 1
QUEUES = "upstander:queues"  # set: the queues that upkeep visits

HOUR = 3600
DAY = 24 * HOUR
POINT = HOUR * 10**6  # of a place
UNFLAGGED = "none"  # the lane of sampled posts, which have no category
LANES = (*CATEGORIES, UNFLAGGED)
SERIES = {60: 2 * HOUR, HOUR: 2 * DAY, DAY: 32 * DAY}  # seconds a step -> how long a step is kept
SCORE_BINS = 100

# Urgency, beside a point for each hundredth of the score. `urgent` outweighs the longest wait that retention allows.
POINTS = {"low": 0, "middle": 10, "high": 20, "persistent": 5, "softened": -25, "sample": 60, "urgent": 10_000}
CASE_POINTS = {"doubling": 10, "most": 40}
CASE_POSTS = 3  # this many flagged posts make a case, or a persistent author,
CASE_GAP = DAY  # when each is within this of the one before
MAX_RETENTION_DAYS = 365
MOST_LETTERS = 1000  # past either limit, the oldest dead letters go
MOST_LETTER_BYTES = 64_000_000


class Keys:
    """One queue's keys. The braces keep a name from being the start of another's."""

    counts = "counts"  # hash: the layout version, running totals and serial numbers
    settings = "settings"  # hash of JSON values
    batches = "batches"  # set: ids of the latest batches,
    older_batches = "batches:older"  # and of those before them
    run = "run:"  # hash: a replay's totals

    items = "items"  # hash: post -> its state, in MessagePack
    contents = "contents"  # hash: post -> its text and names, in JSON; the only copy
    aliases = "aliases"  # hash: an edit's own key -> post
    reposts = "reposts:"  # set: a post's reposts
    tombstones = "tombstones:"  # sets of integers, by week and bucket: fingerprints of deleted posts
    softened = "softened:"  # string: the version of a harmless edit whose post is not queued
    lookups = "lookups"  # set: posts from X's API that still have their text

    lane = "lane:"  # sorted set for each category: pending lone posts ("p" id) and cases ("c" id), by place
    leases = "leases"  # sorted set: claimed posts, by the end of the lease
    shelf = "shelf:"  # sorted set for each other state: posts in the order that they are listed
    open = "open"  # sorted set: pending and claimed posts, by arrival
    closed = "closed"  # sorted set: the other posts that retention has yet to reach, by arrival

    by_author = "author:"  # sorted set: flagged posts, by event time
    by_target = "target:"
    cases = "cases"  # sorted set: cases with open posts, by place
    summaries = "case-summaries"  # hash: case -> its target, counts and place, in MessagePack
    case_posts = "case-posts:"  # sorted set, by event time
    case_open = "case-open:"  # sorted set, by place
    case_lane = "case-lane:"  # sorted set for each case and category: pending posts, by place
    case_authors = "case-authors:"  # hash: author's fingerprint -> posts

    audit = "audit"  # stream
    undo = "undo:"  # list: a moderator's latest decisions
    decided_together = "decided:"  # set: the posts of one of those
    outbox = "outbox"  # sorted set: audit entries to send, by when they are due
    attempts = "outbox:attempts"  # hash: audit entry -> tries so far
    undelivered = "outbox:failed"  # set: audit entries that were given up on

    letters = "letters"  # hash: dead letter -> its fields, in MessagePack
    letter_times = "letter-times"  # sorted set: dead letters, by arrival
    letters_about = "letters-about:"  # set: the dead letters that name a post

    series = "series:"  # hash for each step length and step: counts
    scores = "scores:"  # hash for each day: score bin -> posts
    targets = "targets:"  # sorted set for each day: targets, by flagged posts
    agreement = "agreement"  # hash: "upheld:BIN", "dismissed:BIN" -> posts; BIN is "sample" for sampled posts

    def __init__(self, queue: str) -> None:
        self.prefix = f"upstander:{{{queue}}}:"
        for name, suffix in key_names().items():
            setattr(self, name, self.prefix + suffix)


def key_names() -> dict[str, str]:
    return {name: suffix for name, suffix in vars(Keys).items() if not name.startswith("_")}


def account(name: str) -> str:
    """The form in which authors and targets are compared."""
    return name.strip().removeprefix("@").lower()


def fingerprint(text: str) -> str:
    """Stands for a text or an account where the thing itself must not be kept."""
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
