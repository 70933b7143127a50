"""Run the solution for one id, in a worker process: a run takes over its directory and output."""

import io
import random
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from lessontools.instructor.assignments.instrumentation import TRACE_VARIABLE, Trace, compile_cell
from lessontools.instructor.assignments.solution import Solution
from lessontools.instructor.assignments.student import HandInCall, session

_GLOBAL_SEED = 20_260_901  # so that even an unseeded solution gives the same marks on every run


def run_in_workers[Result](
    job: Callable[..., Result], arguments: Sequence[tuple[Any, ...]]
) -> Iterator[Result]:
    """Yield `job(*item)` for each item of `arguments`, in order."""
    from joblib import Parallel, cpu_count, delayed

    # With one worker, joblib would run the solution in the caller's own process.
    workers = Parallel(max(2, min(cpu_count(), 8)), return_as="generator", batch_size=1)
    return workers(delayed(job)(*item) for item in arguments)


class _RandomnessMonitor:
    """Detects draws from the global generators that precede the solution's own call of `seed`."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.states = self._get_states()
        self.seeded_modules: set[str] = set()
        self.drawing_modules: list[str] = []

    @staticmethod
    def _get_states() -> dict[str, object]:
        _, key, position, *_ = np.random.get_state()  # noqa: NPY002
        return {"numpy.random": (np.asarray(key).tobytes(), position), "random": random.getstate()}

    def check_states(self, ignore_draws: bool = False) -> None:
        previous, self.states = self.states, self._get_states()
        for module, state in self.states.items():
            if state != previous[module] and module not in self.seeded_modules and not ignore_draws:
                self.drawing_modules.append(module)

    @contextmanager
    def watch_seeding(self, module: Any) -> Iterator[None]:
        original = module.seed

        def seed(*arguments: Any, **keywords: Any) -> None:
            self.check_states()
            self.seeded_modules.add(module.__name__)
            original(*arguments, **keywords)

        module.seed = seed
        try:
            yield
        finally:
            module.seed = original

    def describe_unseeded_draw(self) -> str:
        if generators := self.trace.unseeded_generators:
            return f"calls {generators[0]}() without a seed. Give it one: {generators[0]}(0)"
        if self.drawing_modules:
            module = self.drawing_modules[0]
            return (
                f"draws unseeded random numbers from {module}. Give each estimator, split and "
                f"sample there `random_state=0`, or call {module}.seed(0) before a direct draw"
            )
        return ""


@contextmanager
def _isolate_run(id: str | None, directory: Path, seed_offset: int) -> Iterator[list[HandInCall]]:
    import matplotlib

    matplotlib.use("agg")
    calls: list[HandInCall] = []
    session.student, session.id_override, session.calls = None, id, calls
    session.row_order_seed = seed_offset
    np.random.seed(_GLOBAL_SEED + seed_offset)  # noqa: NPY002
    random.seed(_GLOBAL_SEED + seed_offset)
    sys.path.insert(0, str(directory))
    try:
        with (
            chdir(directory),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield calls
    finally:
        session.student = session.id_override = session.calls = None
        session.row_order_seed = 0
        sys.path.remove(str(directory))
        for name, module in list(sys.modules.items()):  # the instructor may edit them between runs
            if getattr(module, "__dict__", {}).get("__file__") == str(directory / f"{name}.py"):
                del sys.modules[name]
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def run_solution(
    solution: Solution,
    id: str | None,
    trace: Trace,
    handle_call: Callable[[HandInCall], None],
    *,
    questions: Sequence[str] = (),
    require_seeds: bool = False,
    ignore_errors: bool = False,
) -> None:
    """Run `solution` as `id`, or as the id in its code, until all `questions` are handed in.

    `handle_call` gets each call immediately, since a later statement may mutate the answer.
    With `require_seeds`, an unseeded random draw raises a ValueError that names the cell.
    """
    last_index = max(solution.questions[name].index for name in questions or solution.questions)
    cells = [cell for cell in solution.cells[: last_index + 1] if cell.is_executed]
    namespace = {"__name__": "__main__", "display": lambda *_, **__: None, TRACE_VARIABLE: trace}
    with _isolate_run(id, solution.path.parent, trace.variation.seed_offset) as calls:
        monitor = _RandomnessMonitor(trace)
        with monitor.watch_seeding(np.random), monitor.watch_seeding(random):
            for cell in cells:
                location = f"In {solution.path.name}, {cell}"
                trace.cells.append(cell)
                for code, is_import in compile_cell(cell.source, cell.index):
                    try:
                        exec(code, namespace)
                    except (Exception, SystemExit) as error:
                        if not ignore_errors:
                            raise ValueError(
                                f"{location} stopped with {type(error).__name__}: {error}"
                            ) from None
                    while calls:
                        if (call := calls.pop(0)).name in solution.questions:
                            handle_call(call)
                    if require_seeds:
                        monitor.check_states(ignore_draws=is_import)
                        if problem := monitor.describe_unseeded_draw():
                            raise ValueError(
                                f"{location} {problem}. Otherwise a student who writes the same "
                                "code gets a different answer."
                            )
