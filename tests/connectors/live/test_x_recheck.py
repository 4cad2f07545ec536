from connectors.live.waits import SERVER, Setback
from tests.connectors.live import x_faults as faults
from tests.connectors.live.x_server import LOOKUP


def held(ids):
    return lambda: [(id, id) for id in ids]


def old_posts(x, count):
    return [x.publish("stored", age=7200) for _ in range(count)]


def test_a_deleted_post_is_deleted_and_an_edited_one_is_sent_again(x, watch_x, inbox):
    ids = kept, deleted, edited = old_posts(x, 3)
    del x.posts[deleted]
    x.edit(edited, "second")
    latest = x.edit(edited, "third")
    watch_x(stored=held(ids))
    assert [(event.kind, event.key, event.text) for event in inbox.events] == [
        ("delete", f"x:{deleted}", ""),
        ("edit", f"x:{edited}", "third"),
    ]
    assert [params["ids"] for params in x.asked(LOOKUP)] == [f"{kept},{deleted},{edited}", latest]


def test_an_edit_that_is_already_held_is_not_bought_again(x, watch_x, inbox):
    [first] = old_posts(x, 1)
    latest = x.edit(first, "second")
    watch_x(stored=lambda: [(first, latest)])
    assert (inbox.events, x.bill) == ([], 1)


def test_only_an_error_that_says_a_post_is_gone_deletes_it(x, watch_x, inbox):
    ids = suspended, unlucky, _ = old_posts(x, 3)
    errors = [
        {"value": suspended, "resource_type": "tweet", "type": faults.PROBLEMS + "not-authorized-for-resource"},
        {"resource_id": unlucky, "resource_type": "tweet", "type": faults.PROBLEMS + "internal-error"},
    ]
    x.faults[LOOKUP] = [faults.Reply(200, {"errors": errors})]
    watch_x(stored=held(ids))
    assert inbox.ids("delete") == [suspended]


def test_a_post_is_checked_once_it_cannot_be_edited_then_after_midnight_and_noon(x, watch_x, travel):
    stored, checks = held([x.publish("stored")]), []
    for hours in (0, 2, 1, 9.5, 11, 2):
        travel(days=hours / 24)
        watch_x(stored=stored)
        checks.append(len(x.asked(LOOKUP)))
    assert checks == [0, 1, 1, 2, 2, 3]


def test_look_ups_leave_half_the_budget_and_take_the_longest_unchecked_first(x, watch_x, inbox, travel, caplog):
    ids, new = old_posts(x, 250), x.publish("topic")
    watch_x(stored=held(ids), budget=300)
    assert (x.bill, inbox.ids()) == (150 + 3, [new])
    del x.posts[ids[-1]]
    travel(days=1)
    watch_x(stored=held(ids), budget=300)
    assert inbox.ids("delete") == [ids[-1]]
    travel(days=2)
    watch_x(stored=held(ids), budget=300)
    assert "stored posts are overdue" in caplog.text


def test_a_post_paid_for_today_is_checked_even_with_the_budget_used_up(x, watch_x, inbox, travel):
    for _ in range(50):
        x.publish("topic")
    watch_x(budget=100)
    read = inbox.ids()
    del x.posts[read[0]]
    travel(days=0.1)
    watch_x(budget=100, stored=held(read))
    assert inbox.ids("delete") == read[:1]
    assert x.bill <= 100


def test_at_midnight_look_ups_go_before_a_search_that_would_use_up_the_budget(x, watch_x, inbox, travel, caplog):
    stored = []
    for _ in range(200):
        x.publish("topic")

    def script():
        yield lambda: "used up" in caplog.text
        stored.append(("456", "456"))
        travel(days=1)
        yield lambda: caplog.text.count("used up") == 2

    watch_x(script(), budget=200, stored=lambda: stored)
    assert inbox.ids("delete") == ["456"]


def test_a_failing_store_or_look_up_is_tried_again(x, watch_x, inbox):
    failures = [Setback("The store is down", SERVER)]
    x.faults[LOOKUP] = [faults.RATE_LIMIT, faults.HTML_503]

    def stored():
        if failures:
            raise failures.pop()
        return [("456", "456"), ("not-an-id", "not-an-id")]

    watch_x(stored=stored)
    assert inbox.ids("delete") == ["456"]
