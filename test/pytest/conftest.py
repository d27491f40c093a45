import gc
import os

# The tests run side by side, and idle threads of NumPy would spin. It reads this when imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
import torch_mlir.ir  # noqa: F401 - as in a user's program, the bindings are there first
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def pytest_addoption(parser):
    parser.addoption("--scale", type=int, default=1, help="run the random tests N times as long")
    parser.addoption("--update-snapshots", action="store_true", help="accept what is printed now")


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk all modules and cases again


def pytest_configure(config):
    gc.set_threshold(50_000)
    examples = 150 * config.getoption("--scale")
    settings.register_profile("scaled", settings.get_profile("seeded"), max_examples=examples)
    settings.load_profile("scaled")


@pytest.fixture
def seeds(request):
    return lambda count: range(count * request.config.getoption("--scale"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOSALINT_TRACEBACK", "1")
