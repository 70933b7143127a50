"""Instrument the solution's code, to observe its intermediate values and to vary its seeds.

Only the instructor's code is compiled here. A student's is parsed for literals, never run.
"""

import ast
import linecache
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from lessontools.instructor.assignments.resampling_options import (
    RESAMPLING_CALLEES,
    SPLITTER_CLASSES,
    ResamplingOptions,
)
from lessontools.instructor.assignments.solution import Cell, strip_magics

TRACE_VARIABLE = "__lessontools_trace__"
SITES_PER_CELL = 1_000_000
_SEED_KEYWORDS = {"random_state", "seed", "random_seed"}
_SEEDING_FUNCTIONS = {"seed", "default_rng", "RandomState", "Random", "SeedSequence", "PCG64"}
_ROUNDING_FUNCTIONS = {"round", "around"}
_SCALAR_TYPES = (int, float, str, type(None), np.generic)
_MAX_SCALAR_COUNT = 500  # per site


@dataclass(frozen=True)
class Perturbation:
    """Replaces the values observed at `sites`. `transform` also gets the number seen before."""

    sites: frozenset[int]
    transform: Callable[[Any, int], Any]


@dataclass(frozen=True)
class Variation:
    """How one run differs from the solution as written.

    `seed_offset` is added to every seed and shuffles the sample. `seeds` maps the name of a
    function or class to the seed that replaces the solution's.
    """

    seed_offset: int = 0
    seeds: Mapping[str, int] = field(default_factory=dict)
    perturbation: Perturbation | None = None
    resampling: ResamplingOptions = field(default_factory=ResamplingOptions)


@dataclass
class Trace:
    """The values of one run. A site is one expression in the solution's code.

    `observations` maps a site to a ScalarSeries, or to the last other object that it evaluated to.
    `filters` maps a site to its last boolean mask, or to the result of its filtering comprehension.
    """

    variation: Variation = field(default_factory=Variation)
    observations: dict[int, Any] = field(default_factory=dict)
    unrounded_values: list[Any] = field(default_factory=list)
    seeds: dict[str, set[int]] = field(default_factory=dict)
    unseeded_generators: list[str] = field(default_factory=list)
    filters: dict[int, Any] = field(default_factory=dict)
    cells: list[Cell] = field(default_factory=list)

    def observe(self, site: int, value: Any, is_rounded: bool = False) -> Any:
        previous_count = 0
        if isinstance(value, _SCALAR_TYPES):
            if type(series := self.observations.get(site)) is not ScalarSeries:
                series = self.observations[site] = ScalarSeries()
            if (previous_count := len(series)) < _MAX_SCALAR_COUNT:
                series.append(value)
        else:
            self.observations[site] = value
        if is_rounded and len(self.unrounded_values) < _MAX_SCALAR_COUNT:
            self.unrounded_values.append(value)
        perturbation = self.variation.perturbation
        if perturbation and site in perturbation.sites:
            return perturbation.transform(value, previous_count)
        return value

    def observe_key(self, site: int, function: Any) -> Any:
        """Observe the results of the `key=` function of `max`, `min` or `sorted`."""
        return (lambda item: self.observe(site, function(item))) if callable(function) else function

    def observe_mask(self, site: int, index: Any) -> Any:
        if getattr(index, "ndim", 0) == 1 and getattr(index, "dtype", None) == np.bool_:
            self.filters[site] = index
        return index

    def observe_filtered_list(self, site: int, items: list[Any]) -> list[Any]:
        self.filters[site] = items[:_MAX_SCALAR_COUNT]  # a copy: `items` may be sorted in place
        return items

    def wrap_callee(self, name: str, function: Any) -> Any:
        return self.variation.resampling.wrap_callee(name, function)

    def replace_seed(self, callee: str, seed: Any = None) -> Any:
        if seed is None and callee in _SEEDING_FUNCTIONS:
            self.unseeded_generators.append(callee)
        if not isinstance(seed, int | np.integer):
            return seed
        self.seeds.setdefault(callee, set()).add(int(seed))
        return self.variation.seeds.get(callee, seed) + self.variation.seed_offset


class ScalarSeries(list[Any]):
    """The successive scalar values of one site, as in a loop."""


def _get_callee_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _get_seed_nodes(call: ast.Call) -> list[ast.expr]:
    keywords = [keyword.value for keyword in call.keywords if keyword.arg in _SEED_KEYWORDS]
    return keywords or (call.args[:1] if _get_callee_name(call) in _SEEDING_FUNCTIONS else [])


class _Instrumenter(ast.NodeTransformer):
    """Wraps operands in calls to the trace, which return them unchanged in an ordinary run."""

    def __init__(self, cell_index: int) -> None:
        self.site = cell_index * SITES_PER_CELL

    def _call_trace(self, method: str, *arguments: ast.expr) -> ast.expr:
        function = ast.Attribute(ast.Name(TRACE_VARIABLE, ast.Load()), method, ast.Load())
        return ast.Call(function, list(arguments), [])

    def _observe(self, node: ast.expr, is_rounded: bool = False, is_key: bool = False) -> ast.expr:
        if isinstance(node, ast.Starred | ast.Constant):
            return node
        self.site += 1
        arguments = [ast.Constant(self.site), node, *[ast.Constant(True)] * is_rounded]
        call = self._call_trace("observe_key" if is_key else "observe", *arguments)
        return ast.copy_location(call, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        callee, seed_nodes = _get_callee_name(node), _get_seed_nodes(node)
        is_rounding = callee in _ROUNDING_FUNCTIONS

        def wrap(value: ast.expr, keyword: str | None = None) -> ast.expr:
            if value in seed_nodes and not isinstance(value, ast.Starred):
                return self._call_trace("replace_seed", ast.Constant(callee), value)
            is_key = keyword == "key" and callee in ("max", "min", "sorted", "sort")
            return self._observe(value, is_rounding and not is_key, is_key)

        node.args = list(map(wrap, node.args))
        for keyword in node.keywords:
            keyword.value = wrap(keyword.value, keyword.arg)
        if is_rounding and isinstance(node.func, ast.Attribute):
            node.func.value = self._observe(node.func.value, is_rounded=True)
        if callee in _SEEDING_FUNCTIONS and not (node.args or node.keywords):
            node.args = [self._call_trace("replace_seed", ast.Constant(callee))]
        if callee in RESAMPLING_CALLEES:
            node.func = self._call_trace("wrap_callee", ast.Constant(callee), node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = self._observe(node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.visit_Attribute(node)
        if not isinstance(node.slice, ast.Slice | ast.Tuple | ast.Constant):
            self.site += 1
            node.slice = self._call_trace("observe_mask", ast.Constant(self.site), node.slice)
        return node

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        first = node.generators[0]
        is_filter = first.ifs and isinstance(node.elt, ast.Name)
        self.generic_visit(node)
        if not is_filter:
            return node
        self.site += 1
        return self._call_trace("observe_filtered_list", ast.Constant(self.site), node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        node.left = self._observe(node.left)
        node.comparators = list(map(self._observe, node.comparators))
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = self._observe(node.iter)
        return node

    visit_comprehension = visit_For

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        if node.format_spec:
            node.value = self._observe(node.value, is_rounded=True)
        return node

    def visit_MatchValue(self, node: ast.AST) -> ast.AST:
        return node  # a pattern cannot contain a call

    visit_MatchClass = visit_MatchMapping = visit_MatchValue


@lru_cache(maxsize=512)
def _compile_statements(source: str, filename: str, cell_index: int) -> list[tuple[CodeType, bool]]:
    module = ast.fix_missing_locations(_Instrumenter(cell_index).visit(ast.parse(source)))
    return [
        (
            compile(ast.Module([statement], []), filename, "exec"),
            isinstance(statement, ast.Import | ast.ImportFrom),
        )
        for statement in module.body
    ]


def compile_cell(source: str, cell_index: int) -> list[tuple[CodeType, bool]]:
    """Return each top-level statement's instrumented code, and whether it is an import."""
    source, filename = strip_magics(source), f"<solution cell {cell_index + 1}>"
    # `inspect.getsource` reads this cache, for an answer of the form "code".
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    return _compile_statements(source, filename, cell_index)


def _iter_calls(code_cells: Sequence[str]) -> Iterator[tuple[ast.Call, int | None]]:
    """Yield each call in `code_cells`, with its seed if that is an integer constant."""
    constants: dict[str, object] = {}
    for source in code_cells:
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            for node in ast.walk(ast.parse(strip_magics(source))):
                match node:
                    case ast.Assign([ast.Name(name)], ast.Constant(value)):
                        constants[name] = value
                    case ast.Call():
                        seed_node = next(iter(_get_seed_nodes(node)), None)
                        seed = constants.get(getattr(seed_node, "id", ""))
                        seed = getattr(seed_node, "value", seed)
                        yield node, seed if isinstance(seed, int) and 0 <= seed < 2**32 else None


def find_resampling_options(code_cells: Sequence[str]) -> ResamplingOptions:
    """Return whether `code_cells` stratify a split, and their last seeded fold splitter."""
    stratify, splitter = False, None
    for call, seed in _iter_calls(code_cells):
        name = _get_callee_name(call)
        if name == "train_test_split":
            stratify |= any(
                keyword.arg == "stratify" and not isinstance(keyword.value, ast.Constant)
                for keyword in call.keywords
            )
        elif name in SPLITTER_CLASSES and seed is not None:  # a seed requires `shuffle=True`
            splitter = name, seed
    return ResamplingOptions(stratify, splitter)


def find_literal_seeds(code_cells: Sequence[str]) -> dict[str, int]:
    """Return the last integer seed that `code_cells` pass to each function or class.

    >>> find_literal_seeds(["SEED = 42", "KFold(5, shuffle=True, random_state=SEED)"])
    {'KFold': 42}
    """
    calls = _iter_calls(code_cells)
    return {_get_callee_name(call): seed for call, seed in calls if seed is not None}
