import json
import subprocess
import sys

import pytest

from tests.posts import ATTACK, HARMLESS
from upstander.terminal import harmless


@pytest.mark.parametrize("mode", ["fast", "accurate"])
def test_each_post_gets_one_verdict_in_order_with_no_redis(upstander, mode):
    upstander.env["UPSTANDER_REDIS"] = "not a server"
    lines = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate([HARMLESS, ATTACK, ""]))
    calm, attack, empty = upstander.json("score", "-", "--mode", mode, input=lines)
    assert [(v["id"], v["flagged"]) for v in (calm, attack, empty)] == [("0", False), ("1", True), ("2", False)]
    assert calm["category"] is None and calm["severity"] is None
    assert attack["category"] and attack["severity"] and attack["evidence"]


def test_a_post_cannot_steer_the_terminal(upstander):
    shown = upstander("score", "--text", "\x1b[2J[bold]hello\x07\u202e").stdout
    assert "\\x1b[2J[bold]hello\\x07\\u202e" in shown


def test_emoji_and_other_scripts_are_shown_as_they_are():
    assert harmless("👩\u200d🚀 سلام\tyes") == "👩\u200d🚀 سلام yes"


def test_a_bad_variable_is_refused_like_a_bad_flag(upstander):
    upstander.env["UPSTANDER_MODE"] = "quick"
    done = upstander("score", "--text", "hi", check=False)
    assert done.returncode == 2 and "fast or accurate" in done.stderr


def test_serving_imports_no_training_code(upstander):
    command = [sys.executable, "-X", "importtime", "-m", "upstander", "score", "--text", "hi"]
    log = subprocess.run(command, env=upstander.env, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "models.detector" in imported
    assert not imported & {"torch", "sklearn", "models.corpora", "models.training", "faust", "redis"}


def test_each_text_flag_gets_a_verdict(upstander):
    verdicts = upstander.json("score", "--text", "you worthless idiot", "--text", "what a fine morning")
    assert [(verdict["id"], verdict["flagged"]) for verdict in verdicts] == [("1", True), ("2", False)]
