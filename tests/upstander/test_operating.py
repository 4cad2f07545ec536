"""doctor, retry, and the backups that docs/deploying.md describes."""

import json
import shutil
import subprocess

import pytest

from tests.posts import ATTACK, EXAMPLE, contents, stats
from tests.servers import RedisServer, wait_until


def findings(upstander, *flags):
    done = upstander("doctor", "--json", *flags, check=False)
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == any(not finding["ok"] for finding in found)
    return {finding["check"]: finding["detail"] for finding in found if not finding["ok"]}


def test_doctor_passes_a_sound_set_up(upstander):
    upstander.env["UPSTANDER_MENTIONS"] = "someone"
    assert findings(upstander) == {}


def test_doctor_says_what_to_mend(upstander, kafka, tmp_path):
    upstander.env |= {"UPSTANDER_KAFKA": kafka, "UPSTANDER_KAFAK": kafka}
    upstander("replay", EXAMPLE)
    with RedisServer(tmp_path / "redis", "--appendonly", "no") as store:
        found = findings(upstander, "--redis", store.url, "--model", tmp_path)
    assert "UPSTANDER_KAFKA." in found["settings"]
    assert "appendonly yes" in found["redis"]
    assert "no model bundle" in found["model"]
    assert "upstander worker" in found["kafka"]


def test_retry_queues_the_dead_letters_that_can_now_be_read_and_keeps_the_rest(upstander, kafka):
    upstander.env |= {"UPSTANDER_KAFKA": kafka, "UPSTANDER_MODE": "fast"}
    upstander.start("worker")
    upstander.produce(json.dumps({"text": ATTACK}).encode(), b"{", headers=[("version", b"99")])
    wait_until(lambda: stats(upstander)["dead_letters"] == 2)
    assert upstander("retry", check=False).returncode == 1
    wait_until(lambda: stats(upstander)["pending"])
    assert [item["text"] for item in upstander.json("queue", "list")] == [ATTACK]
    assert [letter["payload"] for letter in upstander.json("queue", "dead-letters")] == ["{"]


def decide_one(upstander):
    upstander("replay", EXAMPLE, "--mode", "fast")
    [item] = upstander.json("queue", "pull", "--moderator", "mod_1")
    upstander("queue", "decide", item["id"], "uphold", "--moderator", "mod_1")
    return contents(upstander), upstander.json("queue", "audit")


def test_a_copy_of_the_home_folder_restores_the_embedded_queue(upstander, tmp_path):
    del upstander.env["UPSTANDER_REDIS"]
    before = decide_one(upstander)
    upstander.env["UPSTANDER_HOME"] = str(shutil.move(upstander.env["UPSTANDER_HOME"], tmp_path / "restored"))
    assert (contents(upstander), upstander.json("queue", "audit")) == before


@pytest.mark.skipif(not shutil.which("redis-cli"), reason="redis-cli is not on PATH")
def test_a_snapshot_restores_a_redis_server(upstander, tmp_path):
    before, restored = decide_one(upstander), RedisServer(tmp_path / "restored")
    (folder := restored.folder / "appendonlydir").mkdir()
    subprocess.run(["redis-cli", "-u", upstander.env["UPSTANDER_REDIS"], "--rdb", folder / "backup.rdb"], check=True)
    (folder / "appendonly.aof.manifest").write_text("file backup.rdb seq 1 type b\n")
    upstander.env["UPSTANDER_REDIS"] = restored.url
    for _ in range(2):  # it also survives the next crash
        with restored:
            assert (contents(upstander), upstander.json("queue", "audit")) == before
