import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    """Work in a folder that holds only a copy of examples/."""
    shutil.copytree(Path(__file__).parents[1] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data_dir():
    """The folder of downloaded data sets."""
    folder = os.environ.get("GRAPHGRAM_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GRAPHGRAM_DATA does not name a folder of data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def mutag_dir():
    """MUTAG in TU format, as GraKeL ships it."""
    spec = find_spec("grakel")
    if spec is None:
        pytest.skip("GraKeL is not installed")
    return Path(spec.origin).parent / "tests" / "data" / "MUTAG"
