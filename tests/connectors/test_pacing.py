import pytest

from connectors import pacing
from connectors.errors import ConnectorError
from connectors.post import Post


def dues(groups):
    return [due for due, posts in groups for _ in posts]


def test_no_post_is_due_before_its_turn_at_the_rate():
    found = dues(pacing.at_rate([[Post("a")] * 70, [Post("b")] * 130], rate=100))
    assert all(due >= number / 100 for number, due in enumerate(found))
    assert found[-1] == pytest.approx(1.99)


@pytest.mark.parametrize("times", [(100, 110, None, 160), (160, 150, None, 100)], ids=["oldest first", "newest first"])
def test_speed_keeps_the_original_rhythm(times):
    assert dues(pacing.at_speed([[Post("a", time=time) for time in times]], speed=10)) == [0, 1, 1, 6]


def test_speed_is_refused_for_posts_with_no_time():
    with pytest.raises(ConnectorError, match="--rate"):
        list(pacing.at_speed([[Post("a")]], speed=2))


def test_skipping_can_end_inside_a_group():
    assert list(pacing.skip([(0, "ab"), (1, "cde"), (2, "f")], 3)) == [(1, "de"), (2, "f")]
