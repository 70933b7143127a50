"""What every test shares."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from nbval.kernel import RunningKernel
from nbval.plugin import IPyNbCell

# Tests run one to a core, and a single thread sums in the same order on every machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

collect_ignore_glob = ["*/conftest.py"]  # doctest would import them all under one name


def _execute_as_jupyter_does(self, cell_input, allow_stdin=None):
    return self.kc.execute(cell_input, allow_stdin=allow_stdin, stop_on_error=False)


def _compare_without_scripts(self, fresh, stored, compare=IPyNbCell.compare_outputs):
    from tools.storing import comparable  # imports NumPy, which must see the settings above

    return compare(self, *comparable(fresh, stored))


def pytest_configure(config):
    # nbval runs cells without history, and IPython then overlooks the semicolon that silences one.
    RunningKernel.execute_cell_input = _execute_as_jupyter_does
    IPyNbCell.compare_outputs = _compare_without_scripts
    # Kernels keep that history, and look for start-up files, away from the user's own.
    profile = tempfile.TemporaryDirectory()
    config.add_cleanup(profile.cleanup)
    os.environ["IPYTHONDIR"] = profile.name
    startup = Path(profile.name, "profile_default", "startup")
    startup.mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "tests" / "offline_kernel.py", startup)


class BrowserTestPackage(pytest.Package):
    """Gives `tests/browser` a fixture scope, so that its modules share Chromium and JupyterLab.

    Session scope would leave Playwright's event loop running during other directories' tests.
    """

    def setup(self):
        """There is no `__init__.py` to import."""


def pytest_collect_directory(path, parent):
    if path == Path(__file__).parent / "tests" / "browser":
        return BrowserTestPackage.from_parent(parent, path=path)
    return None


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    from tools.handouts import is_assignment  # imports NumPy too

    unrun = set(filter(is_assignment, {item.path for item in items}))
    for item in items:
        if item.path in unrun:
            item.add_marker(pytest.mark.skip("An assignment has no outputs to check."))
        if "need" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def need():
    """`need(shutil.which("weka"), "Weka (apt install weka)")` returns what was found.

    If nothing was, the test is skipped, except in CI, where a skip would hide a check.
    """

    def found_or_stop(found, name):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name}.")
        return found

    return found_or_stop


@pytest.fixture
def full_disk():
    """Inside `with full_disk():`, writing a file fails after its first 100 bytes."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limited():
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited
