import pytest

from tests.connectors.files.reading import read_file


@pytest.fixture
def read(tmp_path):
    """Write the content to a file, and read it."""

    def write_and_read(content, name="posts", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, **options)

    return write_and_read
