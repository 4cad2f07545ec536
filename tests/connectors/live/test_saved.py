import json

import pytest

from connectors.errors import ConnectorError
from connectors.live.saved import SavedPosts
from connectors.post import Post
from connectors.x.conventions import deletion


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.jsonl"


def post(id, text, **fields):
    return Post(text, id, source="x", time=int(id), **fields)


def texts(path):
    return [json.loads(line)["text"] for line in path.read_text().splitlines()]


def test_a_deleted_post_leaves_the_file_with_its_reposts_whichever_comes_first(path):
    with SavedPosts(path) as saved:
        saved.append([post("1", "gone"), post("2", "kept"), deletion("3"), post("4", "gone", repost_of="1")])
        saved.append([deletion("1"), post("3", "late")])
        assert saved.versions("x") == [("2", "2")]
    assert texts(path) == ["kept"]


def test_an_edit_replaces_the_versions_before_it(path):
    with SavedPosts(path) as saved:
        saved.append([post("3", "third", edit_of="1", kind="edit"), post("2", "second", edit_of="1", kind="edit")])
        saved.append([post("1", "first")])
        assert saved.versions("x") == [("1", "3")]
    assert texts(path) == ["third"]


def test_the_next_run_mends_what_a_kill_left_and_keeps_labels(path):
    labelled = '{"id": "9", "source": "x", "text": "labelled", "label": "yes", "note": "mine"}\n'
    path.write_text(labelled)
    SavedPosts(path).append([post("1", "gone"), post("2", "twice"), deletion("1"), post("2", "twice")])
    with path.open("a") as file:
        file.write('{"text": "cut sh')
    with SavedPosts(path) as saved:
        saved.append([post("3", "new")])
    assert texts(path) == ["labelled", "twice", "new"]
    assert path.read_text().startswith(labelled)


def test_only_its_owner_can_read_a_new_file(path):
    with SavedPosts(path):
        assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("content", ["id,text", '{"id": "1", "text": "from twarc", "source": "Web App"}'])
def test_some_other_file_or_a_folder_is_refused_and_left_alone(path, content):
    path.write_text(content)
    for taken in (path, path.parent):
        with pytest.raises(ConnectorError, match="not a file of saved posts"), SavedPosts(taken):
            pass
    assert path.read_text() == content
