import pytest

from connectors.errors import ConnectorError
from tests.connectors.files.reading import json_lines


def column(name, *values):
    return f"text;{name}\n" + "".join(f"hello;{value}\n" for value in values)


@pytest.mark.parametrize(
    ("name", "bullying", "harmless"),
    [
        ("label", "1", "0"),
        ("label", "1.0", "0,0"),
        ("label", " Yes", "NO"),
        ("label", "TRUE", "False"),
        ("class", "CB", "NCB"),
        ("label", "appearance", "Non-bullying"),
        ("cyberbullying_type", "religion", "not_cyberbullying"),
    ],
)
def test_the_usual_labels_need_no_flag(read, name, bullying, harmless):
    result = read(column(name, bullying, harmless, ""))
    assert result["label"] == [True, False, None]
    assert result.classes == [bullying.strip(), harmless, None]


def test_ibrohims_label_is_hate_speech_and_not_abuse(read):
    assert read("Tweet,HS,Abusive\na,1,0\nb,0,1\n")["label"] == [True, False]


def test_an_unknown_scheme_is_refused_until_the_flag_explains_it(read):
    content = column("label", 0, 1, 2, 2)
    with pytest.raises(ConnectorError, match=r"'0', '1', '2'.*--bullying-labels"):
        read(content)
    assert read(content, bullying_labels=("0", "1"))["label"] == [True, True, False, False]
    assert read(content, columns={"label": "none"})["label"] == [None] * 4


def test_one_odd_label_or_time_is_reported_and_its_post_is_kept(read, caplog):
    result = read("text,label,time\na,1,2024-03-20\nb,maybe,2024-03-20\nc,0,soon\n")
    assert (result["label"], result["time"][2], result.broken) == ([True, None, False], None, 0)
    assert "line 3 is kept without its label" in caplog.text
    assert "line 4 is kept without its time" in caplog.text


def test_a_label_that_python_wrote_as_nan_is_no_label(read):
    assert read(json_lines({"text": "a", "label": float("nan")}))["label"] == [None]


def test_columns_that_are_not_needed_cannot_stop_a_file(read):
    content = "text,toxic,insult,time\na,odd,odd,01/02/2024\nb,odd,odd,01/02/2024\n"
    assert read(content, need="text")["text"] == ["a", "b"]


@pytest.mark.parametrize(
    "time",
    [
        "2024-03-20T12:00:00+02:00",
        "2024-03-20 10:00",
        "2024/03/20 10:00",
        "20240320100000Z",
        "Wed Mar 20 10:00:00 +0000 2024",
        "20 March 2024, 10:00 UTC",
        "20/03/2024 10:00",
        "3/20/24 10:00 AM",
        "20.03.2024 10:00:00",
        "1710928800",
        "1710928800000",
        "45371,416666667",
    ],
)
def test_the_usual_times_need_no_flag(read, time):
    assert read(column("created_at", time))["time"] == [1710928800]


def test_a_date_and_a_time_of_day_are_joined(read):
    assert read("text,date,time\na,2024-03-20,10:00\n")["time"] == [1710928800]


def test_a_zone_of_unknown_offset_is_not_taken_for_utc(read):
    assert read(column("time", "2024-03-20 10:00 WIB"))["time"] == [None]


def test_a_date_that_reads_two_ways_needs_another_row_or_the_flag(read):
    with pytest.raises(ConnectorError, match=r"'01/02/2024' on line 2.*--date-order"):
        read(column("date", "01/02/2024"))
    assert read(column("date", "01/02/2024"), date_order="month-first")["time"] == [1704153600]
    assert read(column("date", "01/02/2024", "13/02/2024"))["time"][0] == 1706745600
