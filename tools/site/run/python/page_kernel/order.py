"""Which cells must run before another, so that it gives what it would from top to bottom."""

from dataclasses import dataclass, field
from typing import Any

from page_kernel.names import ANSWERS, names_in

_LOOK_UP_ANY_NAME = {"eval", "exec", "globals", "locals", "vars", "dir"}


@dataclass(frozen=True)
class Cell:
    source: str
    is_solution: bool = False


@dataclass
class Run:
    """What a cell left behind when it last ran without an error."""

    cell: Cell
    after: dict[int, "Run"]  # the runs of the cells that it needed
    bound: dict[str, Any]
    # Since then: each cell that has changed one of these objects in place, and the object's name.
    changed: set[tuple[int, str]] = field(default_factory=set)


class Order:
    """`needs[k]` lists the cells that cell k depends on, directly or not.

    >>> cells = [Cell("a = 1"), Cell("b = 2"), Cell("c = a + 1"), Cell("c")]
    >>> Order(cells).needs[3]
    [0, 2]
    """

    def __init__(self, cells: list[Cell]) -> None:
        self.cells, self.names = cells, [names_in(cell.source) for cell in cells]
        self.binders: list[dict[str, int]] = []  # for each cell, who bound each name that it uses
        self.binds: list[set[str]] = []
        self.changes: list[set[str]] = []
        self.needs: list[list[int]] = []
        for at in range(len(cells)):
            self._add(at)

    def _add(self, at: int) -> None:
        own = self.names[at]
        binders, binds, changes = {}, set(own.binds), set(own.changes)
        waiting = [*own.uses, *own.binds & own.functions.keys()]
        if own.uses & _LOOK_UP_ANY_NAME:
            waiting += set().union(*self.binds)
        seen = set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            is_own = name in own.binds and name not in own.uses
            if (binder := at if is_own else self._binder(name, at)) is None:
                continue
            made = self.names[binder]
            if not is_own:
                binders[name] = binder
                changes |= {name} & made.generators
            if function := made.functions.get(name):
                waiting += function.uses
                binds |= set() if is_own else function.binds
                changes |= function.changes | {
                    passed
                    for called, parameter, passed in own.passes
                    if called == name and parameter in function.changes_parameters
                }
            if name in changes and not is_own:
                changes |= made.aliases.get(name, set())
                waiting += made.aliases.get(name, set())
        changes &= binders.keys()

        direct = set(binders.values())
        for above in filter(lambda above: self._sees(at, above), range(at)):
            altered = (
                self.binders[above][name] == binders.get(name) for name in self.changes[above]
            )
            is_reviewed = ANSWERS in own.uses and ANSWERS in self.binds[above]
            if any(altered) or is_reviewed or "*" in self.names[above].binds:
                direct.add(above)
        self.binders.append(binders)
        self.binds.append(binds)
        self.changes.append(changes)
        self.needs.append(sorted(direct.union(*(self.needs[each] for each in direct))))

    def _sees(self, at: int, above: int) -> bool:
        """A solution never takes the place of the student's own work."""
        return self.cells[at].is_solution or not self.cells[above].is_solution

    def _binder(self, name: str, at: int) -> int | None:
        binders = [above for above in range(at) if name in self.binds[above]]
        return max(binders, key=lambda above: (self._sees(at, above), above), default=None)

    def to_run(self, target: int, runs: dict[int, Run]) -> list[int]:
        """The target, after each cell that it needs whose last run will not do."""
        wanted, stale = self.needs[target], {target}

        def is_stale(at: int) -> bool:
            run = runs.get(at)
            if run is None or run.cell != self.cells[at] or [*run.after] != self.needs[at]:
                return True
            if any(each in stale or runs.get(each) is not run.after[each] for each in run.after):
                return True
            # A change cannot be undone, so the object is made anew for a cell that must not see it.
            return any(
                changer in stale or changer not in self.needs[reader]
                for changer, name in run.changed
                for reader in stale
                if self.binders[reader].get(name) == at
            )

        while newly := [at for at in wanted if at not in stale and is_stale(at)]:
            stale.update(newly)
        return sorted(stale)
