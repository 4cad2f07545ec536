import csv
import gzip
import io
import json
from datetime import datetime

import msgspec
import pyarrow as pa
import pytest

from connectors.errors import ConnectorError
from connectors.post import Post
from tests.connectors.files.reading import json_lines, parquet, workbook

HEADER = ["id", "time", "author", "targets", "text", "label"]
ROWS = [
    ["1855222380982907193", "2024-03-20T10:00:00Z", "@User_01", "user_02 user_03", 'a "café", it’s\nlate; go', "1"],
    ["007", "2024-03-20 10:01:00", "user_02", "", "NA", "0"],
]
POSTS = [
    Post(ROWS[0][4], ROWS[0][0], True, author="user_01", targets=("user_02", "user_03"), time=1710928800),
    Post("NA", "007", False, author="user_02", time=1710928860),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(header=HEADER, rows=ROWS, **dialect):
    content = io.StringIO()
    csv.writer(content, **dialect).writerows([header, *rows])
    return content.getvalue()


SAME_POSTS = {
    "csv": table(),
    "tabs": table(delimiter="\t"),
    "semicolons": table(delimiter=";"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "byte-order mark": table().encode("utf-8-sig"),
    "Excel's Unicode text": table(delimiter="\t").encode("utf-16"),
    "Windows-1252": table().encode("cp1252"),
    "carriage returns": table(lineterminator="\r").replace("\n", "\r"),
    "no last line end": table().rstrip(),
    "header case and spaces": table([" ID", "Created At", "AUTHOR ", "Targets", "Tweet Text", "Label"]),
    "a title": "Tweets\nComment,exported on Monday,,,,\n\n" + table(),
    "Excel's sep line": "sep=;\n" + table(delimiter=";"),
    "empty rows": table(rows=[[""] * 6, ROWS[0], [], ["  "], ROWS[1], []]),
    "trailing separators": table(rows=[[*row, ""] for row in ROWS]),
    "gzip": gzip.compress(table().encode()),
    "gzip in two members": gzip.compress(table().encode()[:60]) + gzip.compress(table().encode()[60:]),
    "JSON Lines": json_lines(*RECORDS),
    "JSON Lines from PowerShell": json_lines(*RECORDS).encode("utf-16"),
    "JSON array": json.dumps(RECORDS),
    "indented array under a comment": "// exported\n" + json.dumps(RECORDS, indent=2),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "array under a key": json.dumps({"count": 2, "data": RECORDS}),
    "xlsx": workbook(Notes=[["Made on Monday"]], Posts=[[], ["Tweets"], HEADER, ROWS[0], [], ROWS[1]]),
    "Parquet": parquet(**{name: [record[name] for record in RECORDS] for name in HEADER}),
    "Parquet in gzip": gzip.compress(parquet(**{name: [record[name] for record in RECORDS] for name in HEADER})),
}


@pytest.mark.parametrize("form", SAME_POSTS)
def test_every_form_of_a_table_gives_the_same_posts(read, form):
    result = read(SAME_POSTS[form])
    assert (result.posts, result.broken) == (POSTS, 0)


def test_another_encoding_is_read_when_named(read):
    assert read("text\nпривет\n".encode("cp1251"), encoding="cp1251")["text"] == ["привет"]


def test_windows_1252_is_noticed_however_late_it_shows(read):
    content = "id,text\n" + "1,an ordinary line of some length\n" * 20_000 + "2,it’s café\n"
    assert read(content.encode("cp1252"))["text"][-1] == "it’s café"


@pytest.mark.parametrize("text", ["great with 💲💲,none,['none']", "¯\\_(ツ)_/¯", "≈talk", "é"])
def test_utf8_that_looks_like_noise_stays_utf8(read, text):
    assert read(text + "\n")["text"] == [text]


def test_plain_text_has_one_post_a_line_named_by_its_number(read):
    result = read('like, comment, subscribe\r\n\r\n"well, fine\nNA')
    assert result["text"] == ["like, comment, subscribe", '"well, fine', "NA"]
    assert result["id"] == ["1", "3", "4"]


def test_a_single_column_keeps_its_commas(read):
    assert read('Text\nwell, no\n"two\nlines"\n')["text"] == ["well, no", "two\nlines"]


def test_a_space_after_each_comma_is_not_part_of_the_text(read):
    assert read('id, text\n1, "well, no"\n2, yes\n')["text"] == ["well, no", "yes"]


def test_quotes_in_a_tab_separated_file_without_quoting_are_text(read):
    result = read('id\ttext\n1\t"opens\n2\tplain\n3\tends"\n4\t"so" clever\n')
    assert (result["text"], result.broken) == (['"opens', "plain", 'ends"', '"so" clever'], 0)


def test_an_empty_text_is_a_post(read):
    assert read(json_lines({"id": "0", "text": ""}, {"id": "1", "text": " "}))["id"] == ["0", "1"]
    assert read("id,text\n5,\n,\n6,hello\n")["id"] == ["5", "6"]


def test_flags_choose_columns_by_name_or_number(read):
    chosen = {"text": "what was said", "id": "Ref", "label": "3"}
    assert read("ref,What Was Said,verdict\nr1,hello,yes\n", columns=chosen).posts == [Post("hello", "r1", True)]
    assert read("r1\thello\nr2\tbye\n", columns={"text": "2"})["text"] == ["hello", "bye"]
    assert read(json_lines({"said": "hello", "text": "other"}), columns={"text": "said"})["text"] == ["hello"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("who,what was said\nuser_01,hello\n", {}, "no text column among 'who', 'what was said'.*--text-column"),
        (json_lines({"said": "hello"}), {}, "no text column among 'said'.*--text-column"),
        (workbook(Posts=[["said"], ["hello"]]), {}, "no text column among 'said'.*--text-column"),
        (parquet(said=["hello"]), {}, "no text column among 'said'.*--text-column"),
        ("post,comment\na,b\n", {}, "more than one text column, 'post'.*'comment'.*--text-column"),
        ("id,text\n1,a\n", {"columns": {"text": "body"}}, "no column 'body' among 'id', 'text'"),
        ("id,text\n1,a\n", {"columns": {"label": "gold"}}, "no column 'gold'.*--label-column"),
        (workbook(Posts=[["text"]]), {"sheet": "Other"}, "no sheet 'Other'.*'Posts'"),
    ],
    ids=range(8),
)
def test_an_unclear_column_is_refused_with_the_flag_to_use(read, content, options, message):
    with pytest.raises(ConnectorError, match=message):
        read(content, **options)


def test_ids_stay_exact(read):
    large = 2**63 - 1
    assert read(json_lines({"id": large, "text": "a"}, {"id": 0, "text": "b"}))["id"] == [str(large), "0"]
    assert read(parquet(id=[large, None], text=["a", "b"]))["id"] == [str(large), "2"]
    assert read("id,text\n17.0,a\n1.10,b\n12e45,c\n")["id"] == ["17", "1.10", "12e45"]
    assert read(workbook(Posts=[["id", "text"], [17, 42]])).posts == [Post("42", "17")]


@pytest.mark.parametrize(
    "content",
    [
        "id,source,text\n1.23457E+18,x,same\n1.23457E+18,x,same\n",
        workbook(Posts=[["id", "source", "text"], *[[1.234567890123456e18, "x", "same"]] * 2]),
    ],
    ids=["csv", "xlsx"],
)
def test_ids_that_a_spreadsheet_rounded_do_not_merge_posts(read, content, caplog):
    result = read(content)
    assert len({post.key for post in result.posts}) == 2
    assert result["source"] == ["", ""]
    assert "a spreadsheet has rounded" in caplog.text


def test_mentions_are_the_targets_where_no_column_names_them(read):
    result = read("author,text\nuser_01,@User_02 ask @user_03 or @user_01 at a@example.com\nuser_01,@USER hello\n")
    assert result["targets"] == [("user_02", "user_03"), ()]
    assert read("target,text\n1,@user_02 hello\n")["targets"] == [()]


def test_saved_posts_come_back_whole(read):
    posts = [
        Post(id="9", source="x", kind="delete"),
        Post(
            "@user_02 hi", "10", None, "x", "user_01", ("user_02",), "8", "before", 1.7e9 + 0.25, "id", "https://x.com"
        ),
        Post("@user_01 to myself", "11", source="x", author="user_01", edit_of="10", kind="edit", via="x-api"),
        Post("again @user_05", "12", True, source="x", repost_of="10", via="x-api"),
        Post(id="at://did:plc:aa/app.bsky.feed.post/1", source="bluesky", author="did:plc:aa"),
    ]
    assert read(msgspec.json.Encoder().encode_lines(posts)).posts == posts


def test_typed_cells_are_understood(read):
    moment = datetime(2024, 3, 20, 10)
    expected = [Post("a", "1", True, time=1710928800)]
    assert read(workbook(Posts=[["text", "label", "time"], ["a", True, moment]])).posts == expected
    columns = {"text": pa.array(["a"]).dictionary_encode(), "time": pa.array([moment], pa.timestamp("ns", "UTC"))}
    assert read(parquet(**columns, label=[1.0])).posts == expected


def test_every_sheet_with_a_text_column_is_read_unless_one_is_named(read):
    content = workbook(May=[["text"], ["a"]], Empty=[], June=[["id", "tweet"], ["7", "b"]])
    assert read(content)["text"] == ["a", "b"]
    assert read(content, sheet="June")["text"] == ["b"]


def test_formspring_is_bullying_by_two_votes_of_three(read):
    result = read(
        "userid\tpost\tques\tans\tasker\tans1\tans2\tans3\n"
        "user_01\tQ: it&#039;s you<br>A: no\t\t\tuser_02\tYes\t\tYes\n"
        "user_01\tQ: hi<br>A: hi\t\t\tNone\tYes\tNo\tNo\n"
    )
    assert result.posts == [
        Post("Q: it's you\nA: no", "1", True, author="user_02", targets=("user_01",)),
        Post("Q: hi\nA: hi", "2", False, targets=("user_01",)),
    ]


def test_only_an_export_of_decisions_loses_its_guarding_apostrophe(read):
    result = read("text,via,decision,moderator,decided_at\n'@user_02 hi,x-api,,,\n''=1,,,,\n'tis,,,,\n")
    assert (result["text"], result["via"]) == (["@user_02 hi", "'=1", "'tis"], ["x-api", "", ""])
    assert read("id,text\n1,'=1\n")["text"] == ["'=1"]
