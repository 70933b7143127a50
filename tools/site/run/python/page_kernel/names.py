"""Read a cell's code for the names that it uses, binds and changes in place."""

import ast
import dis
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from types import CodeType
from typing import cast

# The page fetches a package when it is imported, and always shows figures.
_NEEDLESS_MAGIC = re.compile(r"^([ \t]*)(?:[%!]pip|%matplotlib)\b.*", re.M)
_CHANGING_METHOD = re.compile(
    r"(partial_)?fit.*|set_(params|output|option)|use_style|seed|append|extend|insert|update"
    r"|pop.*|remove|discard|clear|sort|reverse|setdefault|fill|shuffle"
)
_GENERATOR = re.compile(r"default_rng|RandomState|Random|iter")
_BINDING = re.compile(r"^(?:def|class) \w+|^(?:import|from) .*|^\w[\w, ]*=", re.M)
_CLASS = re.compile(r"[A-Z]\w*")
STUDENT, ANSWERS = "<the student>", "<the answers>"  # what an assignment keeps out of sight
_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass
class Names:
    uses: set[str] = field(default_factory=set)  # before the cell has bound them itself
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    generators: set[str] = field(default_factory=set)  # to use one of these is to change it
    imports: set[str] = field(default_factory=set)
    # A function looks its names up when it is called, which may be cells later.
    functions: dict[str, "Names"] = field(default_factory=dict)
    # Each call's function, a parameter's position or keyword, and the name that is passed for it.
    passes: set[tuple[str, int | str | None, str]] = field(default_factory=set)
    changes_parameters: set[int | str] = field(default_factory=set)
    aliases: dict[str, set[str]] = field(default_factory=dict)  # what a name may be a part of


def parse(source: str, name: str = "<cell>") -> ast.Module:
    return ast.parse(_NEEDLESS_MAGIC.sub(r"\1pass", source), name)


@cache
def names_in(source: str) -> Names:
    """Code that does not compile binds what it seems to, so that its readers meet its error.

    >>> found = names_in("tree = grow(X); scores.append(tree)")
    >>> sorted(found.uses), found.binds, found.changes
    (['X', 'grow', 'scores'], {'tree'}, {'scores'})
    """
    try:
        tree = parse(source)
        code = compile(tree, "<cell>", "exec")
    except (SyntaxError, ValueError):
        seeming = set(re.findall(r"\w+", " ".join(_BINDING.findall(source))))
        return _with_assignment(source, Names(binds=seeming))
    found = _with_assignment(source, Names(changes=_changed(tree), aliases=_aliases(tree)))
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "DELETE_NAME") and step.argval not in found.binds:
            found.uses.add(step.argval)
        if step.opname in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            found.binds.add(step.argval)
    found.uses |= _globals_used(code) - found.binds

    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.Try | ast.While):  # the old value may stay
            found.uses |= _named(node, ast.Store) & found.binds
        elif isinstance(node, ast.Import):
            found.imports |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            found.imports.add((node.module or "").partition(".")[0])
            found.binds |= {alias.name for alias in node.names} & {"*"}
        elif isinstance(node, ast.Assign) and _is_call(node.value, _GENERATOR):
            found.generators |= _named(node, ast.Store)
        elif isinstance(node, ast.Assign) and _is_call(node.value, _CLASS):
            methods = Names(uses=set(_owner(cast(ast.Call, node.value).func)))
            found.functions |= dict.fromkeys(_named(node, ast.Store), methods)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            given = [*enumerate(node.args), *((each.arg, each.value) for each in node.keywords)]
            found.passes |= {(node.func.id, at, n) for at, value in given for n in _owner(value)}
    for node in tree.body:
        if isinstance(node, _DEFINITION):
            found.functions[node.name] = _when_called(node)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            found.functions |= dict.fromkeys(_named(node, ast.Store), _when_called(node))
    found.changes &= found.uses
    return found


def _with_assignment(source: str, found: Names) -> Names:
    """`hand_in` records under the id that `student` was given, and `review` lists the records."""
    called = re.findall(r"(\w+)\(", re.sub(r"(?m)^\s*#.*", "", source))
    if "student" in called:
        found.binds.add(STUDENT)
    if "hand_in" in called:
        found.uses.add(STUDENT)
        found.binds.add(ANSWERS)
    if "review" in called:
        found.uses.add(ANSWERS)
    return found


def _when_called(definition: ast.stmt) -> Names:
    uses = _globals_used(compile(ast.Module([definition], []), "<cell>", "exec"))
    nodes, changed = list(ast.walk(definition)), _changed(definition)
    binds = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    called = Names(uses=uses | binds, binds=binds, changes=changed & uses)
    if isinstance(definition, ast.FunctionDef):
        for at, parameter in enumerate(definition.args.args + definition.args.kwonlyargs):
            if parameter.arg in changed:
                called.changes_parameters |= {at, parameter.arg}
    return called


def _globals_used(code: CodeType) -> set[str]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    steps = (step for each in inner for step in dis.get_instructions(each))
    used = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return used.union(*map(_globals_used, inner))


def _changed(tree: ast.AST) -> set[str]:
    changed = {name for node in ast.walk(tree) for name in _changed_by(node)}
    aliases = _aliases(tree)
    return changed.union(*(aliases.get(name, ()) for name in changed))


def _aliases(tree: ast.AST) -> dict[str, set[str]]:
    """As in `same = box`, `first = boxes[0]` and `for box in boxes`."""
    aliases: dict[str, set[str]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.comprehension):
            aliases |= dict.fromkeys(_named(node.target), _named(node.iter))
        elif isinstance(node, ast.Assign) and _owner(node.value):
            aliases |= dict.fromkeys(_named(node, ast.Store), set(_owner(node.value)))
    return aliases


def _changed_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        yield from _owner(node)
    elif isinstance(node, ast.AugAssign):
        yield from _owner(node.target)
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        in_place = any(each.arg == "inplace" for each in node.keywords)
        draws = ast.unparse(node.func.value).endswith("random") and not _is_call(node, _GENERATOR)
        if in_place or draws or _is_call(node, _CHANGING_METHOD):
            yield from _owner(node.func)
        if node.func.attr == "shuffle" and node.args:
            yield from _owner(node.args[0])


def _owner(node: ast.AST) -> list[str]:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _is_call(node: ast.AST, pattern: re.Pattern[str]) -> bool:
    called = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
    return bool(pattern.fullmatch(called))


def _named(tree: ast.AST, use: type = ast.expr_context) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
