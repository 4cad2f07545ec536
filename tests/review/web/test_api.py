import csv
import json
import re

import pytest

from connectors.batch import Batch, DeadLetter
from connectors.post import MAX_TEXT_CHARS, Post
from review.intake import Intake
from tests.models.verdicts import verdicts_from
from tests.review.web.site import ATTACK, KINDNESS


def ids_of(items):
    return [item["id"] for item in items]


def test_score_takes_one_text_or_many_and_stores_nothing(site):
    api = site.api()
    one = api.post("/api/score", content=json.dumps({"text": ATTACK})).json()  # no Content-Type
    many = api.post("/api/score", json={"texts": [ATTACK, KINDNESS, ""]}).json()
    assert one == many[0] and one["evidence"]
    assert [(verdict["id"], verdict["flagged"]) for verdict in many] == [("1", True), ("2", False), ("3", False)]
    assert api.post("/api/score", json={"texts": []}).json() == []
    assert api.get("/api/stats").json()["seen"] == 0


def test_ingested_posts_are_queued_by_the_time_of_the_answer_and_only_once(site):
    api = site.api()
    posts = [{"text": ATTACK, "author": "user_01"}, {"text": ATTACK, "author": "user_02"}, {"text": KINDNESS, "id": 7}]
    answer = api.post("/api/posts", json=posts)
    assert (answer.status_code, answer.json()["accepted"]) == (202, 3)
    assert site.states(answer.json()["ids"][:2]) == ["pending"] * 2

    assert api.post("/api/posts", content="\n".join(map(json.dumps, posts))).json() == answer.json()
    assert api.post("/api/posts", content=json.dumps(posts[0], indent=2)).json()["accepted"] == 1
    assert site.desk.stats().pending == 2


def test_one_unreadable_post_refuses_the_whole_request(site):
    answer = site.api().post("/api/posts", json=[{"text": ATTACK}, {"body": ATTACK}])
    assert answer.status_code == 422 and "Post 2" in answer.json()["error"]
    assert site.desk.stats().seen == 0


def test_the_queue_is_listed_filtered_and_paged(site):
    ids, api = site.queue("plum", "pear", "peach", category=["age", "other", "other"]), site.api()
    first = api.get("/api/queue?limit=2").json()
    assert ids_of(first["items"] + api.get("/api/queue", params={"cursor": first["next"]}).json()["items"]) == ids
    assert ids_of(api.get("/api/queue?search=PEA&min_score=0.8").json()["items"]) == ids[1:2]
    assert ids_of(api.get("/api/queue?category=age").json()["items"]) == ids[:1]


def test_opted_out_categories_are_neither_listed_nor_pulled(site):
    ids, api = site.queue("plum", "pear", category=["age", "other"]), site.api()
    api.put("/api/me/preferences", json={"without": ["age"]})
    assert api.get("/api/me").json()["preferences"]["without"] == ["age"]
    assert ids_of(api.get("/api/queue").json()["items"]) == ids[1:]
    assert ids_of(api.post("/api/queue/pull", json={"count": 5}).json()) == ids[1:]


def test_a_post_is_leased_decided_and_undone_under_the_tokens_name(site):
    (id,) = site.queue(Post("plum", "at://did:plc:user07/app.bsky.feed.post/1", source="bluesky"))
    mine, theirs, post = site.api(), site.api("mod_2"), {"id": id}
    assert ids_of(mine.post("/api/queue/pull").json()) == ids_of(mine.get("/api/queue/held").json()) == [id]
    assert mine.post("/api/queue/renew", json=post).json()["holder"] == "mod_1"
    assert theirs.post("/api/queue/decide", json=post | {"action": "dismiss"}).status_code == 409
    assert mine.post("/api/queue/release", json=post).status_code == 204
    assert mine.post("/api/queue/decide", json=post | {"action": "dismiss", "leased": True}).status_code == 409
    assert mine.post("/api/queue/claim", json=post).json()["state"] == "claimed"
    assert mine.post("/api/queue/skip", json=post).status_code == 204
    assert mine.post("/api/queue/pull").json() == []

    theirs.post("/api/queue/decide", json=post | {"action": "uphold", "note": "clear", "category": "age"})
    assert mine.get("/api/queue/item", params=post).json()["decision"]["note"] == "clear"
    assert mine.post("/api/queue/undo", json=post).status_code == 409
    assert site.api("admin").post("/api/queue/undo", json=post).json()["done"] == [id]
    history = mine.get("/api/queue/history", params=post).json()
    assert [(entry["action"], entry["moderator"]) for entry in history[-2:]] == [("uphold", "mod_2"), ("undo", "admin")]
    assert mine.get("/api/audit?moderator=admin").json()["entries"] == history[-1:]


def test_a_bulk_decision_says_what_it_left_out(site):
    ids, api = site.queue("plum", "pear"), site.api()
    outcome = api.post("/api/queue/decide-many", json={"ids": [*ids, "none"], "action": "dismiss"}).json()
    assert (outcome["done"], list(outcome["refused"])) == (ids, ["none"])
    assert sorted(api.post("/api/queue/undo").json()["done"]) == sorted(ids)


def test_a_case_is_read_and_decided(site):
    ids, api = site.queue_case(), site.api()
    (case,) = api.get("/api/cases").json()
    path = f"/api/cases/{case['id']}"
    assert api.get(path).json()["target"] == "user_02"
    assert sorted(ids_of(api.get(path + "/posts").json())) == sorted(ids)
    api.post(path + "/decide", json={"action": "uphold"})
    assert site.states(ids) == ["upheld"] * 3


def test_reports_count_what_happened_and_a_csv_cell_is_no_formula(site):
    (id,), api = site.queue("=1+1"), site.api()
    site.desk.decide(id, "uphold", "mod_1")
    letter = DeadLetter("not JSON", "{", "posts.0.1")
    Intake(site.redis).store([(Batch("b", "default", [], dead_letters=[letter]), verdicts_from([]))])
    assert sum(period["seen"] for period in api.get("/api/dashboard?span=week").json()["series"]) == 1
    assert api.get("/api/dead-letters").json()[0]["reason"] == "not JSON"
    assert "not JSON" in site.console().get("/dead-letters").text
    assert next(csv.DictReader(api.get("/api/export").text.splitlines()))["text"] == "'=1+1"
    assert api.get("/api/export?format=jsonl").json()["text"] == "=1+1"
    assert site.console().get("/export").content == api.get("/api/export").content


def test_a_new_threshold_applies_to_the_next_request(site):
    admin = site.api("admin")
    site.queue("scores 0.99", "scores 0.79")
    assert admin.get("/api/settings/threshold/preview?threshold=0.9").json()["would_flag"] == 1
    text = {"text": "you are rather annoying"}
    score = admin.post("/api/score", json=text).json()["score"]
    for threshold, flagged in ((score / 2, True), ((1 + score) / 2, False)):
        admin.put("/api/settings/threshold", json={"threshold": threshold})
        assert admin.post("/api/score", json=text).json()["flagged"] is flagged
    assert admin.put("/api/settings/threshold", json={"threshold": None}).json()["threshold"] is None


def test_an_admin_changes_settings_and_erases_an_author(site):
    admin, ids = site.api("admin"), site.queue_case()
    assert admin.post("/api/erase", json={"author": "user_01"}).json()["posts"] == 3
    assert site.states(ids) == ["removed"] * 3
    admin.put("/api/settings/sample-rate", json={"rate": 0.01})
    admin.put("/api/settings/retention", json={"days": 7})
    assert admin.put("/api/settings/webhook", json={"url": site.url}).json()["secret"]
    expected = {"sample_rate": 0.01, "retention_days": 7, "webhook_url": site.url}
    assert expected.items() <= admin.get("/api/settings").json().items()
    assert admin.post("/api/webhooks/retry").json() == {"retried": 0}


def test_an_admin_manages_users(site):
    admin = site.api("admin")
    site.tokens["user_07"] = admin.post("/api/users", json={"name": "user_07"}).json()["token"]
    assert site.api("user_07").get("/api/me").json()["role"] == "moderator"
    assert admin.post("/api/users", json={"name": "user_07", "role": "admin"}).status_code == 409
    link = admin.post("/api/users/user_07/link").json()["link"]
    assert site.client().post("/login", data={"secret": link}).status_code == 303
    assert admin.post("/api/users/user_07/token").json()["token"] != site.tokens["user_07"]
    assert admin.delete("/api/users/user_07").status_code == 204
    assert admin.delete("/api/users/admin").status_code == 409
    assert [user["name"] for user in admin.get("/api/users").json()] == ["admin", "mod_1", "mod_2"]


BAD_REQUESTS = {
    "broken JSON": ("POST /api/score", b'{"text": ', 400),
    "not UTF-8": ("POST /api/score", b'{"text": "\xff"}', 400),
    "half a surrogate pair": ("POST /api/posts", rb'{"text": "\ud83d"}', 400),
    "deep nesting": ("POST /api/posts", b"[" * 100_000, 400),
    "a deep text": ("POST /api/score", b'{"text": %b%b}' % (b"[" * 5000, b"]" * 5000), 422),
    "no body": ("POST /api/posts", b"", 400),
    "no text": ("POST /api/score", {}, 422),
    "a number for a text": ("POST /api/score", {"texts": [1]}, 422),
    "a long text": ("POST /api/score", {"text": "a" * (MAX_TEXT_CHARS + 1)}, 422),
    "too many texts": ("POST /api/score", {"texts": [""] * 10_001}, 422),
    "too many posts": ("POST /api/posts", [{"text": ""}] * 10_001, 413),
    "a huge context": ("POST /api/posts", {"text": "a", "context": "a" * 1_000_000}, 422),
    "a misspelt field": ("POST /api/queue/pull", {"cuont": 2}, 422),
    "an unknown action": ("POST /api/queue/decide", {"id": "1", "action": "ban"}, 422),
    "an unknown post": ("POST /api/queue/decide", {"id": "1", "action": "uphold"}, 404),
    "an unknown case": ("GET /api/cases/9", b"", 404),
    "an unknown route": ("GET /api/nothing", b"", 404),
    "a wrong method": ("GET /api/score", b"", 405),
    "a wrong cursor": ("GET /api/queue?cursor=%00é", b"", 400),
    "a wrong audit cursor": ("GET /api/audit?cursor=x", b"", 400),
    "a score that is no number": ("GET /api/queue?min_score=nan", b"", 422),
    "a threshold above 1": ("PUT /api/settings/threshold", {"threshold": 2}, 422),
    "a user name with a space": ("POST /api/users", {"name": "a b"}, 400),
}


@pytest.mark.parametrize("fault", BAD_REQUESTS)
def test_bad_input_gets_one_sentence(site, fault):
    route, body, status = BAD_REQUESTS[fault]
    answer = site.api("admin").request(*route.split(), content=body if isinstance(body, bytes) else json.dumps(body))
    assert answer.status_code == status
    assert re.fullmatch(r"[^\n]{10,300}\.", answer.json()["error"])


def test_the_openapi_document_is_whole_and_its_page_shows_every_route(site):
    answer, page = site.client().get("/openapi.json"), site.client().get("/docs").text
    document = answer.json()
    assert set(re.findall(r'#/components/schemas/([^"]+)', answer.text)) == set(document["components"]["schemas"])
    assert all(f"<code>{path}</code>" in page for path in document["paths"])
    listed = document["paths"]["/api/queue"]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
    assert listed["$ref"].endswith("/Page")
