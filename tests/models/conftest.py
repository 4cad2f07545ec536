import shutil

import pytest

from models.bundle import SHIPPED
from models.detector import Detector


@pytest.fixture(scope="session")
def fast():
    return Detector.load(mode="fast")


@pytest.fixture(scope="session", params=["fast", "accurate"])
def detector(request):
    return Detector.load(mode=request.param)


@pytest.fixture
def bundle_copy(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "bundle")
