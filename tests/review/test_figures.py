"""The dashboard, the threshold and the estimate of what is missed."""

from review.figures import Agreement
from review.intake import Intake
from tests.review.desk import everything_in, ids, post, store


def test_dashboard_counts_the_flow_the_backlog_and_agreement(redis, desk):
    posts = [post(n, target="user_t" if n else "user_u") for n in range(5)]
    emotions = ["unhappy-active"] * 3 + ["neutral"] * 2
    store(redis, *posts, score=[0.95, 0.9, 0.55, 0.2, 0.1], category="age", emotion=emotions)
    desk.decide("x:0", "uphold", "mod_1")
    desk.decide("x:1", "dismiss", "mod_1")
    desk.decide("x:2", "dismiss", "mod_1")
    desk.undo("mod_1")

    for span, steps in (("hour", 60), ("day", 24), ("week", 7), ("month", 30)):
        dashboard = desk.dashboard(span)
        series = dashboard.series
        assert len(series) == steps
        assert (sum(step.seen for step in series), sum(step.flagged for step in series)) == (5, 3)
        assert sum(step.categories["age"] for step in series) == 3
        assert sum(step.emotions["neutral"] for step in series) == 2
        assert (series[0].backlog, series[-1].backlog, dashboard.backlog_ages["under 1 hour"]) == (0, 1, 1)
        assert dashboard.top_targets == [("user_t", 2), ("user_u", 1)]
        assert [band for band in dashboard.agreement if band.upheld or band.dismissed] == [Agreement(0.9, 1.0, 1, 1)]


def test_preview_says_what_a_threshold_would_do_and_changes_nothing(redis, desk):
    store(redis, *map(post, range(6)), score=[0.1, 0.29, 0.55, 0.57, 0.7, 1.0])
    desk.decide_many(["x:2", "x:5"], "uphold", "mod_1")
    desk.decide("x:3", "dismiss", "mod_1")
    assert [desk.preview_threshold(threshold).would_flag for threshold in (0.29, 0.3, 0.57, 0.58)] == [5, 4, 3, 2]
    preview = desk.preview_threshold(0.6)
    assert (preview.seen, preview.flagged, preview.upheld_lost, preview.dismissed_spared) == (6, 4, 1, 1)
    assert Intake(redis).threshold("default") is None


def test_running_intake_follows_a_change_of_threshold(redis, desk):
    intake = Intake(redis)
    for threshold in (0.8, None):
        desk.set_threshold(threshold, "admin")
        assert (intake.threshold("default"), intake.threshold("other")) == (threshold, None)
    assert [entry.action for entry in desk.audit().entries] == ["setting"] * 2


def test_sample_of_unflagged_posts_estimates_what_is_missed(redis, desk):
    posts = [post(n, f"missed {n}" if n % 10 == 0 else f"fine {n}", "user_t") for n in range(5000)]
    desk.set_sample_rate(0.05, "admin")
    store(redis, *posts, score=0.1)
    sample = list(desk.items())
    assert 200 < len(sample) < 300 and all(item.sample and item.case is None for item in sample)
    for item in sample:
        desk.decide(item.id, "uphold" if "missed" in item.text else "dismiss", "mod_1")

    missed = desk.dashboard().missed
    assert (missed.reviewed, missed.unflagged) == (len(sample), 5000)
    assert 250 < missed.low < 500 < missed.high < 900
    assert not any(band.upheld for band in desk.dashboard().agreement)
    store(redis, *posts, score=0.1)
    assert (desk.stats().pending, desk.stats().flagged, desk.stats().sampled) == (0, 0, len(sample))
    assert everything_in(redis).count("fine ") == missed.reviewed - missed.upheld


def test_sampled_post_that_is_later_flagged_becomes_a_flagged_post(redis, desk):
    desk.set_sample_rate(0.1, "admin")
    store(redis, *map(post, range(100)), score=0.4)
    sampled = ids(desk.items())
    store(redis, *map(post, range(100)), score=0.4, threshold=0.3)
    assert sampled and not desk.item(sampled[0]).sample
    assert (desk.stats().flagged, desk.stats().sampled, desk.stats().pending) == (100, 0, 100)
