import pytest

from models.recipes.options import Options
from tests.models.recipes.corpora import write_corpora


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return write_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="session")
def budget(data):
    return Options(data, trees=5, folds=2, epochs=2, features=20, coyote_trials=60, salp_trials=2)
