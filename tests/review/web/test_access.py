"""Logins, roles, and the guards in front of every route."""

import re

import pytest

from review.web.accounts import FAILURES_ALLOWED, LINK_SECONDS, SESSION_SECONDS
from review.web.guard import MAX_API_BYTES, MAX_OPEN_BYTES

PAGES = ("/", "/queue", "/post?id=1", "/cases", "/cases/1", "/audit", "/dashboard", "/dead-letters", "/export", "/try")


def api_routes(site, tag=None):
    paths = site.client().get("/openapi.json").json()["paths"]
    return [
        (method, re.sub(r"\{\w+\}", "1", path))
        for path, methods in paths.items()
        for method, operation in methods.items()
        if path.startswith("/api/") and tag in (None, *operation["tags"])
    ]


def test_no_api_route_answers_without_a_token_even_with_a_session(site):
    routes = api_routes(site)
    assert len(routes) > 30
    for client in (site.client(), site.console("admin")):
        for method, path in [*routes, ("get", "/api/unknown")]:
            assert client.request(method, path).status_code == 401, path
    assert site.client().get("/healthz").json() == {"status": "ok"}


def test_no_page_shows_a_post_without_a_login(site):
    site.queue_case()
    stranger = site.client(follow_redirects=True)
    for path in (*PAGES, "/static/%2e%2e/accounts.py"):
        answer = stranger.get(path)
        assert answer.url.path == "/login" or answer.status_code == 404
        assert "jab" not in answer.text


def test_only_admins_reach_settings_erasure_and_users(site):
    api, console = site.api(), site.console()
    assert {api.request(method, path).status_code for method, path in api_routes(site, "Admin")} == {403}
    assert {console.get(path).status_code for path in ("/settings", "/users")} == {403}
    assert console.submit("/settings/threshold", threshold=0.3).status_code == 403
    assert console.submit("/users/add", name="user_07", role="admin").status_code == 403


def test_redis_holds_no_secret_and_links_and_sessions_expire(site):
    link, session = site.accounts.new_link("mod_1"), site.console().cookies["upstander_session"]
    site.redis.config_set("rdbcompression", "no")
    stored = b"".join(key + site.redis.dump(key) for key in site.redis.scan_iter())
    for secret in (site.tokens["mod_1"], link, session):
        assert secret[-48:].encode() not in stored
    for kind, seconds in (("link", LINK_SECONDS), ("session", SESSION_SECONDS)):
        assert 0 < site.redis.ttl(site.redis.keys(f"upstander-access:{kind}:*")[0]) <= seconds


@pytest.mark.parametrize("ending", ["revoke", "replace_token"])
def test_revoking_ends_the_token_the_links_and_the_sessions(site, ending):
    api, console, link = site.api(), site.console(), site.accounts.new_link("mod_1")
    getattr(site.accounts, ending)("mod_1")
    if ending == "revoke":
        site.accounts.add("mod_1", "admin")  # a new person under the old name
    assert api.get("/api/me").status_code == 401
    assert console.get("/queue").url.path == "/login"
    assert site.client().post("/login", data={"secret": link}).status_code == 401


def test_a_secret_of_one_kind_is_not_another(site):
    for secret in (site.accounts.new_link("mod_1").partition("#")[2], site.console().cookies["upstander_session"]):
        assert site.client().get("/api/me", headers={"Authorization": f"Bearer {secret}"}).status_code == 401


def test_logging_out_ends_the_session_and_gives_the_post_back(site):
    ids, console = site.queue("first"), site.console()
    console.get("/")
    copy = site.client(cookies=dict(console.cookies))
    console.submit("/logout")
    assert copy.get("/").status_code == 303
    assert site.states(ids) == ["pending"]


def test_failed_logins_are_limited_but_lock_nobody_out(site):
    stranger = site.client()
    statuses = [stranger.post("/login", data={"secret": "wrong"}).status_code for _ in range(FAILURES_ALLOWED + 1)]
    assert statuses == [401] * FAILURES_ALLOWED + [429]
    assert stranger.get("/api/me", headers={"Authorization": "Bearer wrong"}).headers["retry-after"]
    assert site.api().get("/api/me").status_code == 200
    assert site.console().get("/queue").url.path == "/queue"


def test_a_form_needs_its_own_sessions_csrf_token_and_this_origin(site):
    (id,), console = site.queue("first"), site.console()
    for csrf in ({}, {"csrf": "é"}, {"csrf": site.console("mod_2").csrf}):
        for path in ("/decide/uphold", "/logout"):
            assert console.post(path, data={"id": id, **csrf}).status_code == 403
    fields = {"id": id, "csrf": console.csrf, "secret": site.tokens["mod_1"]}
    for path in ("/decide/uphold", "/login"):
        assert console.post(path, data=fields, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    assert site.states([id]) == ["pending"]


@pytest.mark.parametrize("back", ["https://elsewhere.example", "//elsewhere.example", "/\\elsewhere.example", "/\t/x"])
def test_a_form_never_leads_to_another_site(site, back):
    console = site.console()
    answer = console.post("/undo", data={"csrf": console.csrf, "back": back}, follow_redirects=False)
    assert answer.headers["location"] == "/"


@pytest.mark.parametrize(("host", "status"), [("rebound.example", 421), ("[bad", 421), ("localhost:1", 200)])
def test_an_unknown_host_name_is_refused(site, host, status):
    assert site.client().get("/login", headers={"Host": host}).status_code == status


def test_a_large_body_is_refused_whether_or_not_it_states_its_length(site):
    for client, path, limit in (
        (site.api(), "/api/score", MAX_API_BYTES),
        (site.api(), "/api/posts", MAX_API_BYTES),
        (site.client(headers={"Content-Type": "application/x-www-form-urlencoded"}), "/login", MAX_OPEN_BYTES),
    ):
        for body in (b" " * (limit + 1), iter([b" " * limit, b" "])):
            assert client.post(path, content=body).status_code == 413


def test_pages_and_refusals_carry_a_strict_policy_and_are_not_cached(site):
    for answer in (site.console().get("/"), site.client().get("/api/queue"), site.client().get("/docs")):
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert (answer.headers["cache-control"], answer.headers["x-content-type-options"]) == ("no-store", "nosniff")
    cookie = site.client().post("/login", data={"secret": site.tokens["mod_1"]}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
