"""Run a page's cells, each among the names that the cells above it left."""

import ast
import linecache
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

import lessontools
from page_kernel import errors, stand_ins
from page_kernel.names import parse
from page_kernel.order import Cell, Order, Run
from page_kernel.outputs import Output, Outputs


class Kernel:
    """Call `plan`, then `run` for each cell that it lists. Outputs go to `send` at once."""

    def __init__(self, send: Callable[[Output], None]) -> None:
        self.outputs = Outputs(send)
        self.order = Order([])
        self.runs: dict[int, Run] = {}
        self.shown: dict[int, list[Output]] | None = None  # by each cell, for a submission
        self.shell = stand_ins.install(self.outputs)
        # Cells run as the main module, where dataclasses and pickle look for their classes.
        self.main = sys.modules["__main__"] = ModuleType("__main__")
        self._report_checks()

    def plan(self, cells: list[dict[str, Any]], target: int) -> dict[str, Any]:
        self.order = Order([Cell(cell["source"], cell["isSolution"]) for cell in cells])
        steps = self.order.to_run(target, self.runs)
        imports = sorted({name for at in steps for name in self.order.names[at].imports})
        return {"steps": steps, "needs": self.order.needs, "imports": imports}

    def run(self, at: int) -> dict[str, Any]:
        """Gives the error, if there was one, and the files that the cell wrote."""
        order, names = self.order, vars(self.main)
        after = {each: self.runs[each] for each in order.needs[at]}
        before = {name: value for run in after.values() for name, value in run.bound.items()}
        for name, binder in order.binders[at].items():
            before.pop(name, None)
            if name in after[binder].bound:
                before[name] = after[binder].bound[name]
            if name in order.changes[at]:
                after[binder].changed.add((at, name))
        names.clear()
        names.update(before, __name__="__main__")

        self.runs.pop(at, None)
        self.shell.execution_count += 1
        files = _files()
        error = self._guarded(lambda: self._execute(order.cells[at].source, errors.file_of(at)))
        if error is None:
            bound = {
                name: value
                for name, value in names.items()
                if name in order.binds[at] or value is not before.get(name)
            }
            self.runs[at] = Run(order.cells[at], after, bound)
        if self.shown is not None:
            told = [{"kind": "error", "text": error["message"]}] if error else []
            self.shown[at] = self.outputs.shown + told
        return {"error": error, "files": sorted(name for name, _ in _files() - files)}

    def forget(self) -> None:
        """Any cell may have read a file that has now changed."""
        self.runs.clear()

    def begin_submission(self) -> None:
        """Forget every run and answer, and keep the outputs of the cells that run from now on."""
        from lessontools.instructor.assignments.student import session

        self.forget()
        self.shown, session.student = {}, None

    def submission(self, notebook: dict[str, Any], ids: list[str]) -> dict[str, Any]:
        """`ids` names each of the page's cells as the notebook does."""
        from page_kernel import submission

        shown, self.shown = self.shown or {}, None
        return submission.write(notebook, {ids[at]: shown[at] for at in sorted(shown)})

    def act(self, live: int, name: str, value: Any) -> dict[str, Any]:
        """Pass on a move of one of an interactive's controls."""
        return {"error": self._guarded(lambda: self.outputs.act(live, name, value))}

    def _guarded(self, work: Callable[[], None]) -> dict[str, Any] | None:
        self.outputs.start()
        with (
            redirect_stdout(self.outputs.stream("text")),
            redirect_stderr(self.outputs.stream("warning")),
            warnings.catch_warnings(),  # so that a warning shows each time that its cell runs
        ):
            warnings.showwarning = errors.show_warning
            # Pyodide deprecates a call made by its own threadpoolctl, which scikit-learn imports.
            warnings.filterwarnings("ignore", message=".*as_object_map")
            try:
                try:
                    work()
                finally:
                    self.outputs.finish()
            except BaseException as error:  # exit() must not end the kernel either
                return errors.describe(error)
        return None

    def _execute(self, source: str, file: str) -> None:
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        tree, last = parse(source, file), None
        if tree.body and isinstance(tree.body[-1], ast.Expr):
            after = source.split("\n")[tree.body[-1].end_lineno - 1].encode()  # type: ignore[operator]
            if not after[tree.body[-1].end_col_offset :].lstrip().startswith(b";"):
                last = ast.Expression(tree.body[-1].value)
                tree.body.pop()
        exec(compile(tree, file, "exec"), vars(self.main))
        if last and (value := eval(compile(last, file, "eval"), vars(self.main))) is not None:
            self.outputs.display(value)

    def _report_checks(self) -> None:
        """Tell the page each verdict of `lt.check`, without importing that before it is used."""
        find = lessontools.__getattr__

        def find_reporting(name: str) -> Any:
            found = find(name)

            def check(name: str, answer: Any = ...) -> Any:
                verdict = found(name, answer)
                self.outputs.send({"kind": "check", "name": name, "status": verdict.status})
                return verdict

            return wraps(found)(check) if name == "check" else found

        lessontools.__getattr__ = find_reporting


def _files() -> set[tuple[str, int]]:
    return {(file.name, file.stat().st_mtime_ns) for file in Path().iterdir() if file.is_file()}
