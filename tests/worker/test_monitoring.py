import json
import re
import subprocess
from contextlib import suppress

import pytest
import requests
from kafka import TopicPartition
from prometheus_client.parser import text_string_to_metric_families

from connectors.cluster import Cluster
from tests.posts import ATTACK, EXAMPLE, HARMLESS, stats
from tests.servers import ROOT, RedisServer, free_port, wait_until


class Monitor:
    def __init__(self, upstander, *flags, **options):
        self.url = f"http://127.0.0.1:{(port := free_port())}"
        self.worker = upstander.start("worker", "--monitor", port, *flags, **options)
        wait_until(self.health)

    def health(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz").text.strip()

    def metrics(self):
        families = text_string_to_metric_families(requests.get(f"{self.url}/metrics").text)
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


@pytest.fixture
def upstander(upstander, kafka):
    upstander.env |= {"UPSTANDER_KAFKA": kafka, "UPSTANDER_PARTITIONS": "1"}
    return upstander


def test_metrics_agree_with_the_queue_and_have_all_that_the_alerts_and_dashboard_read(upstander):
    monitor = Monitor(upstander)
    upstander("replay", EXAMPLE, "--wait")
    counters = stats(upstander)
    wait_until(lambda: monitor.metrics()["upstander_posts_total",] == counters["seen"])
    metrics = monitor.metrics()
    assert metrics["upstander_flagged_total",] == metrics["upstander_backlog_posts", "default"] == counters["flagged"]
    assert metrics["upstander_stage_posts_total", "bullying"] == counters["seen"]
    assert metrics["upstander_healthy",] == 1

    deployed = [ROOT / "deploy/monitoring" / name for name in ("alerts.yml", "grafana/dashboard.json")]
    used = {name for path in deployed for name in re.findall(r"upstander_\w+", path.read_text())}
    assert used and used <= {name for name, *_ in metrics}


def test_a_worker_that_cannot_store_fails_its_health_check_until_it_can(upstander, tmp_path):
    with RedisServer(tmp_path / "redis") as store:
        upstander.env["UPSTANDER_REDIS"] = store.url
        monitor = Monitor(upstander, "--mode", "fast", "--stall-seconds", 2)
        store.kill()
        upstander("replay", EXAMPLE)
        wait_until(lambda: "Redis" in monitor.health())
        assert requests.get(f"{monitor.url}/healthz").status_code == 503
        assert monitor.metrics()["upstander_healthy",] == 0
        store.start()
        wait_until(lambda: monitor.health() == "ok")
        assert stats(upstander)["seen"]


def test_records_that_kafka_removed_unread_are_counted(upstander, kafka):
    topic, group, post = upstander.env["UPSTANDER_TOPIC"], upstander.env["UPSTANDER_GROUP"], f"text\n{HARMLESS}\n"
    first = upstander.start("worker", "--mode", "fast")
    upstander("replay", "-", "--wait", input=post)
    with Cluster(kafka).admin() as admin:
        wait_until(lambda: admin.list_group_offsets(group)[group], pause=0.5)
        first.terminate()
        first.wait(60)
        for _ in range(3):
            upstander("replay", "-", input=post)
        admin.delete_records({TopicPartition(topic, 0): 3})
    assert Monitor(upstander, "--mode", "fast").metrics()["upstander_expired_records_total",] == 2
    wait_until(lambda: stats(upstander)["seen"] == 2)


def test_logs_are_json_with_no_post_text_or_password(upstander, kafka, tmp_path):
    with RedisServer(tmp_path / "redis", password="open-sesame") as store:
        upstander.env["UPSTANDER_REDIS"] = store.url
        worker = upstander.start("worker", "--mode", "fast", "--log-format", "json", stderr=subprocess.PIPE)
        upstander.produce(json.dumps({"text": ATTACK}).encode(), json.dumps({"kind": ATTACK, "text": "a"}).encode())
        wait_until(lambda: stats(upstander)["dead_letters"])
        worker.terminate()
        logged = worker.communicate(timeout=60)[1]
    assert any("could not be read" in json.loads(line)["message"] for line in logged.splitlines())
    assert "idiot" not in logged and "open-sesame" not in logged
