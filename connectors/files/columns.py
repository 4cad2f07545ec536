"""Finds which column holds which field of a post, by the usual names or by flag."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from connectors.files.reading import BrokenRow, Reading, listed, quoted

# Names without case, spaces or punctuation. An earlier group wins; two names of one group are unclear.
_NAMES = {
    "text": [
        "fulltext rawcontent",
        "text",
        "tweettext posttext commenttext messagetext textoriginal tweetcontent postcontent commentbody messagebody",
        "tweet post comment message content body",
        "tweets posts comments messages texts sentence selftext caption teks komentar",
    ],
    "id": ["idstr", "id", "tweetid statusid commentid messageid", "postid"],
    "label": [
        "label",
        "cyberbullyingtype iscyberbullying cyberbullying isbullying bullying bullyinglabel labels labelgold ohlabel",
        "hs",
        "class toxic istoxic insult abusive offensive subtaska",
    ],
    "author": ["author", "authorusername authorhandle screenname userscreenname", "username handle", "user sender",
               "authorname", "authorid", "userid"],
    "targets": ["targets", "target", "recipient", "inreplytoscreenname inreplytousername", "replyto", "mentions"],
    "conversation": ["conversation", "conversationid", "thread threadid"],
    "context": ["context", "parenttext quotedtext"],
    "time": ["timestamp", "createdat createdutc", "datetime postedat publishedat created", "time"],
    "date": ["date"],
    "language": ["language", "lang", "languagecode"],
    "link": ["link", "permalink tweeturl posturl", "url"],
    "source": ["platform", "source"],
    "repost_of": ["repostof"],
    "edit_of": ["editof"],
    "kind": ["kind"],
    "via": ["via"],
}  # fmt: skip
_FIELD_AND_RANK = {
    name: (field, rank)
    for field, groups in _NAMES.items()
    for rank, group in enumerate(groups)
    for name in group.split()
}
_NEEDED = {
    "text": ("text", "id", "language", "kind"),
    "labels": ("text", "id", "language", "kind", "label"),
    "all": tuple(_NAMES),
}


@lru_cache(4096, typed=True)
def plain(name: object) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)[:200])).casefold()


def is_needed(field: str, reading: Reading) -> bool:
    return field in _NEEDED[reading.options.need]


def header_score(cells: Sequence[object], reading: Reading) -> int:
    """How many fields the row names. 0 unless the text is one of them."""
    names = {plain(cell) for cell in cells}
    fields = {_FIELD_AND_RANK[name][0] for name in names if name in _FIELD_AND_RANK}
    chosen = reading.options.columns.get("text")
    if chosen is None:
        return len(fields) if "text" in fields else 0
    return len(fields | {"text"}) if plain(chosen) in names else 0


def find_column(field: str, header: Sequence[str], reading: Reading) -> int | None:
    names = [plain(name) for name in header]
    chosen = reading.options.columns.get(field)
    if chosen is None:
        known = [(at, *_FIELD_AND_RANK[name]) for at, name in enumerate(names) if name in _FIELD_AND_RANK]
        ranks = {at: rank for at, its_field, rank in known if its_field == field}
        best = [at for at, rank in ranks.items() if rank == min(ranks.values())]
        if len(best) > 1 and field in ("text", "label"):
            rivals = " and ".join(f"{quoted(header[at])} (column {at + 1})" for at in best[:4])
            raise reading.error(f"has more than one {field} column, {rivals}: choose one with --{field}-column")
        return best[0] if best else None
    if chosen in header:
        return header.index(chosen)
    if plain(chosen) in names:
        return names.index(plain(chosen))
    return int(chosen) - 1 if chosen.isdecimal() and 0 < int(chosen) <= len(header) else None


def find_columns(header: Sequence[str], reading: Reading) -> dict[str, int]:
    """The position of each needed field that the file has."""
    positions = {field: find_column(field, header, reading) for field in _NEEDED[reading.options.need]}
    if positions["text"] is None:
        raise BrokenRow(no_column("text", header, reading))
    for field, chosen in reading.options.columns.items():
        if positions.get(field, 0) is None and chosen != "none":
            raise BrokenRow(no_column(field, header, reading))
    return {field: at for field, at in positions.items() if at is not None}


def no_column(field: str, header: Sequence[object], reading: Reading) -> str:
    chosen = reading.options.columns.get(field)
    missing = f"no {field} column" if chosen is None else f"no column {quoted(chosen)}"
    return f"has {missing} among {listed(header) or 'its fields'}: give its name or number with --{field}-column"


def has_no_header(reading: Reading) -> bool:
    return reading.options.columns.get("text", "").isdecimal()
