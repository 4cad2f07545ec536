import pytest

from review.desk import Desk


@pytest.fixture
def desk(redis):
    return Desk(redis)
