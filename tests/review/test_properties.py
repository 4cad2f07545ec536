"""The queue against a plain model of it, and against itself in another order."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from review.desk import Desk
from review.errors import ReviewError
from review.records import Filter
from tests.review.desk import HOUR, INSTANT, NOON, deletion, edit, ids, post, store

QUICK = {"deadline": None, "derandomize": True, "database": None, "suppress_health_check": list(HealthCheck)}
STATES = {"uphold": "upheld", "dismiss": "dismissed", "escalate": "escalated"}
OPEN = ("pending", "claimed")

numbers = st.integers(0, 7)
moderators = st.sampled_from(["mod_1", "mod_2"])
actions = st.sampled_from(list(STATES))


class Queue(RuleBasedStateMachine):
    def __init__(self, redis):
        super().__init__()
        redis.flushall()
        self.redis, self.desk = redis, Desk(redis)
        self.state, self.holder, self.decisions = {}, {}, {}
        self.deleted, self.skipped, self.edits = set(), set(), 0

    def put(self, id, state, holder=None):
        self.state[id], self.holder[id] = state, holder

    def allowed(self, expected, request, *arguments, **options):
        if expected:
            request(*arguments, **options)
        else:
            with pytest.raises(ReviewError):
                request(*arguments, **options)
        return expected

    def is_free_for(self, id, moderator):
        return self.state.get(id) in OPEN and self.holder[id] in (None, moderator)

    def send(self, number, text=None, **fields):
        event = post(number, text, f"user_t{number % 2}", author=f"user_{number % 3}", **fields)
        category = "age" if number % 3 else "other"
        store(self.redis, event, score=0.6 + number % 4 / 10, category=category, urgent=number == 5)
        if event.key not in self.state:
            self.put(event.key, "removed" if event.key in self.deleted else "pending")

    @initialize(first=st.permutations(range(6)), pulled=st.integers(1, 3))
    def start(self, first, pulled):
        for number in first:
            self.enqueue(number)
        self.pull("mod_1", pulled, ())

    @rule(number=numbers)
    def enqueue(self, number):
        self.send(number, time=NOON + number * 5 * HOUR)

    @rule(number=numbers)
    def edit(self, number):
        id, self.edits = f"x:{number}", self.edits + 1
        self.send(number, f"version {self.edits}", kind="edit", time=NOON + 50 * HOUR + self.edits)
        if id not in self.deleted and self.state[id] != "escalated":
            self.put(id, "pending")
            self.decisions[id], self.skipped = [], {skip for skip in self.skipped if skip[0] != id}

    @rule(moderator=moderators, count=st.integers(1, 3), without=st.sampled_from([(), ("age",)]))
    def pull(self, moderator, count, without):
        offered = [id for id in ids(self.desk.items(Filter(without=without))) if (id, moderator) not in self.skipped]
        assert ids(self.desk.pull(moderator, count, without=without)) == offered[:count]
        for id in offered[:count]:
            assert self.state[id] == "pending"
            self.put(id, "claimed", moderator)

    @precondition(lambda self: any(self.holder.values()))
    @rule(data=st.data())
    def let_a_lease_expire(self, data):
        id = data.draw(st.sampled_from(sorted(id for id, holder in self.holder.items() if holder)))
        self.desk.renew(id, self.holder[id], lease=INSTANT)
        self.put(id, "pending")

    @precondition(lambda self: self.undoable())
    @rule(data=st.data())
    def undo_a_decision(self, data):
        id = data.draw(st.sampled_from(self.undoable()))
        self.undo(id.removeprefix("x:"), self.decisions[id][-1])

    def undoable(self):
        return sorted(id for id, moderators in self.decisions.items() if moderators)

    @rule(number=numbers, moderator=moderators)
    def skip(self, number, moderator):
        id = f"x:{number}"
        if self.allowed(self.is_free_for(id, moderator), self.desk.skip, id, moderator):
            self.put(id, "pending")
            self.skipped.add((id, moderator))

    def record(self, id, action, moderator):
        self.put(id, STATES[action])
        self.decisions.setdefault(id, []).append(moderator)

    @rule(number=numbers, action=actions, moderator=moderators, leased=st.booleans())
    def decide(self, number, action, moderator, leased):
        id = f"x:{number}"
        settles = self.state.get(id) == "escalated" and action != "escalate"
        expected = self.holder.get(id) == moderator if leased else settles or self.is_free_for(id, moderator)
        if self.allowed(expected, self.desk.decide, id, action, moderator, leased=leased):
            self.record(id, action, moderator)

    @rule(action=actions, moderator=moderators)
    def decide_a_case(self, action, moderator):
        for case in self.desk.cases(limit=1):
            expected = [id for id in ids(self.desk.case_posts(case.id)) if self.is_free_for(id, moderator)]
            assert sorted(self.desk.decide_case(case.id, action, moderator).done) == sorted(expected)
            for id in expected:
                self.record(id, action, moderator)

    @rule(number=numbers, moderator=moderators)
    def undo(self, number, moderator):
        id = f"x:{number}"
        expected = id not in self.deleted and self.decisions.get(id, [])[-1:] == [moderator]
        if self.allowed(expected, self.desk.undo, moderator, id):
            self.decisions[id].pop()
            self.put(id, "escalated" if self.decisions[id] else "pending")

    @rule(number=numbers)
    def delete(self, number):
        id = f"x:{number}"
        store(self.redis, deletion(number))
        self.deleted.add(id)
        if self.state.get(id) in (*OPEN, "escalated"):
            self.put(id, "removed")

    @invariant()
    def every_post_is_in_one_place_with_one_holder(self):
        stats, expected = self.desk.stats(), Counter(self.state.values())
        found = []
        for state in (*OPEN, *STATES.values(), "removed"):
            found += self.desk.items(Filter(state=state))
            assert getattr(stats, state) == expected[state]
        assert sorted((item.id, item.state, item.holder, item.text is None) for item in found) == sorted(
            (id, state, self.holder[id], id in self.deleted) for id, state in self.state.items()
        )
        assert stats.flagged == len(self.state)
        open_in_cases = Counter(item.case for item in found if item.case and item.state in OPEN)
        assert {case.id: case.open for case in self.desk.cases()} == open_in_cases


def test_no_post_is_lost_or_leased_twice_under_any_order_of_requests(redis):
    run_state_machine_as_test(lambda: Queue(redis), settings=settings(max_examples=60, stateful_step_count=40, **QUICK))


@st.composite
def histories(draw):
    """Events with their scores: posts over several days, and some of their reposts, edits and deletions."""
    events = []
    for number in range(draw(st.integers(3, 10))):
        time = NOON + draw(st.integers(0, 10)) * 10 * HOUR
        who = {"author": f"user_{draw(st.integers(0, 2))}", "target": f"user_t{draw(st.integers(0, 1))}"}
        events.append((post(number, time=time, **who), 0.9))
        later = [
            (post(100 + number, f"attack {number}", time=time + 60, repost_of=str(number), **who), 0.9),
            (post(200 + number, "worse", time=time + 120, kind="edit", edit_of=str(number), **who), 0.95),
            (edit(number, 300 + number, "sorry", time + draw(st.sampled_from([90, 180]))), 0.1),
            (deletion(number), 0.0),
        ]
        events += draw(st.lists(st.sampled_from(later), max_size=3))
    return events


@settings(max_examples=60, **QUICK)
@given(events=histories(), chance=st.randoms(use_true_random=False))
def test_events_twice_and_out_of_order_give_the_same_queue(redis, events, chance):
    def outcome(order):
        redis.flushall()
        for event, score in order:
            store(redis, event, score=score)
        desk = Desk(redis)
        posts = {item.id: (item.text, item.time, round(item.priority), item.reposts) for item in desk.items()}
        cases = sorted((case.kind, sorted(ids(desk.case_posts(case.id)))) for case in desk.cases())
        return posts, cases, sorted(ids(desk.items(Filter(state="removed")))), desk.stats().flagged

    assert outcome(chance.sample(events * 2, 2 * len(events))) == outcome(events)
