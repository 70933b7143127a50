"""Build the dataflow graph of a notebook's code cells, which are parsed and never executed.

Each variable is replaced by the expression that defines it, and helper functions are inlined. The
graph is therefore independent of variable names, temporaries, the order of independent statements,
formatting, comments and import aliases.
"""

import ast
import hashlib
import re
import warnings
from collections import ChainMap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from lessontools.instructor.assignments.solution import strip_magics

MAX_VALUE_COUNT = 50_000  # per notebook: nested inlining can grow exponentially
RECEIVER = "self"
_MUTATING_METHOD = re.compile(
    r"(partial_)?fit(_\w+)?|set_params|append|extend|insert|add|update|pop|remove|discard|clear"
    r"|sort|reverse|setdefault|fill"
)
# These change the container and keep the data, so the graph omits them.
_CONVERSIONS = {"values", "to_numpy", "copy", "tolist", "to_list", "item"}
_CONVERSIONS |= {"float", "list", "array", "asarray"}
_DISPLAY_FUNCTIONS = {"print", "display", "show", "hand_in"}

type Function = ast.FunctionDef | ast.Lambda


@dataclass(eq=False)
class Statement:
    """A top-level statement, and the statements that define the variables it reads."""

    cell_index: int
    line_numbers: range
    dependencies: set["Statement"] = field(default_factory=set, repr=False)


@dataclass(eq=False)
class Value:
    """One operation and its arguments, keyed by position or keyword.

    `label` identifies the value to its consumer without describing its own arguments, so that a
    change in one statement does not make every later statement differ. `digest` covers the
    whole subgraph. `order` is the position in evaluation order.
    """

    operation: str
    arguments: Mapping[str, "Value"] = field(repr=False)
    label: str
    digest: str
    is_literal: bool
    order: int
    cell_index: int
    node: ast.AST
    module_path: str = ""


@dataclass
class _Variable:
    value: Value
    statement: Statement
    function: Function | None = None


@dataclass(frozen=True)
class HandIn:
    """One call of `hand_in`. `side_effects` are the preceding calls whose result was discarded."""

    question_name: str
    answer: Value
    statement: Statement
    side_effects: Sequence[tuple[Value, Statement]]
    previous_order: int  # the evaluation order of the preceding call of `hand_in`


@lru_cache(maxsize=2048)
def parse_cell(source: str) -> list[ast.stmt]:
    """Return no statements for a cell with a syntax error, which cannot have run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(strip_magics(source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _get_root_name(node: ast.AST) -> str:
    """Return the `a` of `a.b[c].d`, or an empty string."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


class _GraphBuilder:
    """A symbolic interpreter. It visits each branch and each loop body once."""

    def __init__(self) -> None:
        self.hand_ins: list[HandIn] = []
        self.scope: ChainMap[str, _Variable] = ChainMap()
        self.statement = Statement(0, range(0))
        self.cell_index = self.value_count = self.previous_order = 0
        self.side_effects: list[tuple[Value, Statement]] = []
        self.conditions: list[Value] = []
        self.call_stack: list[Function] = []
        self.return_values: list[Value] = []

    def add_cell(self, cell_index: int, source: str) -> None:
        self.cell_index = cell_index
        for node in parse_cell(source):
            line_numbers = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            self.statement = Statement(cell_index, line_numbers)
            self.visit_statement(node)

    def create_value(
        self,
        operation: str,
        node: ast.AST,
        arguments: Mapping[str, Value] | Sequence[Value] = (),
        is_literal: bool = False,
    ) -> Value:
        self.value_count += 1
        if self.value_count > MAX_VALUE_COUNT:
            raise ValueError(f"The graph has more than {MAX_VALUE_COUNT} values.")
        if not isinstance(arguments, Mapping):
            arguments = {str(index): argument for index, argument in enumerate(arguments)}
        content = repr([operation, sorted((key, arg.digest) for key, arg in arguments.items())])
        digest = hashlib.sha256(content.encode()).hexdigest()
        label = operation
        if is_literal and arguments:
            label += f"({', '.join(argument.label for argument in arguments.values())})"[:1000]
        return Value(
            operation, arguments, label, digest, is_literal, self.value_count, self.cell_index, node
        )

    def create_item(self, container: Value, key: Value, node: ast.AST) -> Value:
        item = self.create_value("Subscript", node, [container, key])
        if key.is_literal:
            item.label = f"{container.label}[{key.label}]"[-1000:]
        return item

    def create_import(self, module_path: str, node: ast.AST) -> Value:
        value = self.create_value(module_path.rpartition(".")[2], node, is_literal=True)
        value.module_path = module_path
        return value

    def guard_value(self, value: Value) -> Value:
        """Make `value` depend on the conditions of the enclosing `if` and `while` statements."""
        if not self.conditions:
            return value
        return self.create_value("If", value.node, [value, *self.conditions])

    def bind_name(self, name: str, value: Value, function: Function | None = None) -> None:
        if self.conditions:
            previous = [self.read_variable(name).value] if name in self.scope else []
            value = self.create_value("If", value.node, [value, *self.conditions, *previous])
        self.scope[name] = _Variable(value, self.statement, function)

    def read_variable(self, name: str) -> _Variable:
        variable = self.scope[name]
        self.statement.dependencies.add(variable.statement)
        return variable

    def mutate_root(self, target: ast.AST, value: Value) -> None:
        variable = self.scope.get(_get_root_name(target))
        if variable and not variable.value.module_path:
            variable.value, variable.statement = self.guard_value(value), self.statement

    def bind_target(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.bind_name(target.id, value)
        elif isinstance(target, ast.Starred):
            self.bind_target(target.value, value)
        elif isinstance(target, ast.Tuple | ast.List):
            is_display = value.operation == "List" and len(value.arguments) == len(target.elts)
            for index, element in enumerate(target.elts):
                key = self.create_value(str(index), element, is_literal=True)
                item = value.arguments.get(str(index)) if is_display else None
                self.bind_target(element, item or self.create_item(value, key, element))
        else:
            arguments = [self.evaluate_expression(target), value]
            self.mutate_root(target, self.create_value("Assign", target, arguments))

    def bind_loop_target(self, loop: ast.For | ast.comprehension) -> None:
        iterable = self.evaluate_expression(loop.iter)
        self.bind_target(loop.target, self.create_value("For", loop.iter, [iterable]))

    def visit_statement(self, node: ast.AST) -> None:
        match node:
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                for alias in aliases:
                    name = alias.asname or alias.name.partition(".")[0]
                    value = self.create_import(alias.name if alias.asname else name, node)
                    self.scope[name] = _Variable(value, self.statement)
            case ast.FunctionDef(name):
                self.bind_name(name, self.create_value("def", node), node)
            case ast.Assign([ast.Name(name)], ast.Lambda() as function):
                self.bind_name(name, self.create_value("def", node), function)
            case ast.ClassDef(name, bases, _, body):
                definition = "\n".join(map(ast.unparse, body))
                arguments = [self.create_value(definition, node, is_literal=True)]
                arguments += map(self.evaluate_expression, bases)
                self.bind_name(name, self.create_value("class", node, arguments))
            case ast.Assign(targets, expression):
                value = self.evaluate_expression(expression)
                for target in targets:
                    self.bind_target(target, value)
            case ast.AnnAssign(target, _, ast.expr() as expression):
                self.bind_target(target, self.evaluate_expression(expression))
            case ast.withitem(expression, ast.expr() as target):
                self.bind_target(target, self.evaluate_expression(expression))
            case ast.AugAssign(target, operator, expression):
                operands = [self.evaluate_expression(part) for part in (target, expression)]
                self.bind_target(target, self.create_value(type(operator).__name__, node, operands))
            case ast.Return(ast.expr() as expression):
                self.return_values.append(self.guard_value(self.evaluate_expression(expression)))
            case ast.Expr(expression):
                value = self.evaluate_expression(expression)
                if isinstance(expression, ast.Call) and value.operation not in _DISPLAY_FUNCTIONS:
                    self.side_effects.append((value, self.statement))
            case ast.If(test, body, alternative) | ast.While(test, body, alternative):
                self.conditions.append(self.evaluate_expression(test))
                for child in body:
                    self.visit_statement(child)
                self.conditions[-1] = self.create_value("Not", test, self.conditions[-1:])
                for child in alternative:
                    self.visit_statement(child)
                self.conditions.pop()
            case ast.expr():
                pass
            case _:
                if isinstance(node, ast.For):
                    self.bind_loop_target(node)
                for descendant in ast.iter_child_nodes(node):
                    self.visit_statement(descendant)

    def evaluate_expression(self, node: ast.AST) -> Value:
        match node:
            case ast.Constant(constant):
                return self.create_value(repr(constant), node, is_literal=True)
            case ast.Name(name) if name in self.scope:
                variable = self.read_variable(name)
                if variable.function:
                    return self.inline_function(variable.function, variable.value.cell_index, {})
                return variable.value
            case ast.Name(name):  # a built-in, or a name whose definition was deleted
                return self.create_import(name, node)
            case ast.Attribute(owner_node, attribute):
                owner = self.evaluate_expression(owner_node)
                if owner.module_path:
                    return self.create_import(f"{owner.module_path}.{attribute}", node)
                if attribute in _CONVERSIONS:
                    return owner
                return self.create_value(attribute, node, {RECEIVER: owner})
            case ast.Subscript(container, key):
                owner = self.evaluate_expression(container)
                return self.create_item(owner, self.evaluate_expression(key), node)
            case ast.Call():
                return self.evaluate_call(node)
            case ast.Lambda():
                return self.inline_function(node, self.cell_index, {})
            case ast.NamedExpr(target, expression):
                self.bind_target(target, value := self.evaluate_expression(expression))
                return value
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self.scope = self.scope.new_child()
                parts: list[Value] = []
                for generator in node.generators:
                    self.bind_loop_target(generator)
                    parts += map(self.evaluate_expression, [generator.iter, *generator.ifs])
                results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                parts += map(self.evaluate_expression, filter(None, results))
                self.scope = self.scope.parents
                return self.create_value("Comprehension", node, parts)
        return self.evaluate_operator(node)

    def evaluate_operator(self, node: ast.AST) -> Value:
        """Evaluate an operator, a slice or a container display."""
        children = list(ast.iter_child_nodes(node))
        operator_types = ast.operator | ast.unaryop | ast.cmpop | ast.boolop
        names = [type(child).__name__ for child in children if isinstance(child, operator_types)]
        if isinstance(node, ast.Slice):
            names = [name for name, bound in ast.iter_fields(node) if bound]
        operation = " ".join(names) or type(node).__name__.replace("Tuple", "List")
        operands = [self.evaluate_expression(c) for c in children if isinstance(c, ast.expr)]
        return self.create_value(operation, node, operands, all(o.is_literal for o in operands))

    def evaluate_call(self, node: ast.Call) -> Value:
        callee = node.func
        nodes = {str(index): argument for index, argument in enumerate(node.args)}
        nodes |= {keyword.arg or "**": keyword.value for keyword in node.keywords}
        if isinstance(callee, ast.Name) and callee.id in self.scope:
            variable = self.read_variable(callee.id)
            if variable.function:
                return self.inline_function(variable.function, variable.value.cell_index, nodes)
        is_attribute = isinstance(callee, ast.Attribute)
        owner = self.evaluate_expression(
            callee.value if isinstance(callee, ast.Attribute) else callee
        )
        name = callee.attr if isinstance(callee, ast.Attribute) else owner.operation
        name = name if is_attribute or owner.module_path else "call"
        if name == "student":  # its arguments are the ids, which differ for every student
            return self.create_value(name, node)
        if name == "hand_in":
            return self.record_hand_in(node, nodes)
        is_in_place = getattr(nodes.get("inplace"), "value", None) is True
        arguments = {} if owner.module_path else {RECEIVER: owner}
        arguments |= {k: self.evaluate_expression(v) for k, v in nodes.items() if k != "inplace"}
        if name in _CONVERSIONS and len(arguments) == 1:
            return next(iter(arguments.values()))
        value = self.create_value(name, node, arguments)
        if name == "shuffle" and node.args:
            self.mutate_root(node.args[0], value)
        elif is_attribute and (is_in_place or _MUTATING_METHOD.fullmatch(name)):
            self.mutate_root(callee, value)
        return value

    def record_hand_in(self, node: ast.Call, nodes: Mapping[str, ast.expr]) -> Value:
        name_node = nodes.get("0") or nodes.get("name")
        answer_node = nodes.get("1") or nodes.get("answer")
        if name_node and answer_node:
            name = getattr(self.evaluate_expression(name_node).node, "value", "")
            answer = self.evaluate_expression(answer_node)
            self.hand_ins.append(
                HandIn(str(name), answer, self.statement, [*self.side_effects], self.previous_order)
            )
            self.previous_order = self.value_count
        return self.create_value("hand_in", node)

    def inline_function(
        self, function: Function, cell_index: int, arguments: Mapping[str, ast.expr]
    ) -> Value:
        """Return the function's result. A parameter with no argument or default stays symbolic."""
        variables = {key: self.pass_argument(argument) for key, argument in arguments.items()}
        if function in self.call_stack:
            return self.create_value("recursion", function, [v.value for v in variables.values()])
        caller_state = self.scope, self.cell_index, self.return_values, self.conditions
        signature, local_variables = function.args, {}
        positional = signature.posonlyargs + signature.args
        defaults = dict(zip(positional[::-1], signature.defaults[::-1], strict=False))
        defaults |= {
            p: d for p, d in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if d
        }
        self.cell_index = cell_index
        for index, parameter in enumerate(positional + signature.kwonlyargs):
            variable = variables.pop(parameter.arg, None) or variables.pop(str(index), None)
            if variable is None and parameter in defaults:
                variable = self.pass_argument(defaults[parameter])
            symbol = self.create_value(f"parameter {index}", parameter)
            local_variables[parameter.arg] = variable or _Variable(symbol, self.statement)
        for parameter in filter(None, (signature.vararg, signature.kwarg)):
            rest = {key: variable.value for key, variable in variables.items()}
            value = self.create_value("arguments", parameter, rest)
            local_variables[parameter.arg] = _Variable(value, self.statement)
        self.scope = self.scope.new_child(local_variables)
        self.return_values, self.conditions = [], []
        self.call_stack.append(function)
        body = function.body
        for statement in body if isinstance(body, list) else [ast.Return(body)]:
            self.visit_statement(statement)
        results = self.return_values
        result = results[0] if len(results) == 1 else self.create_value("Return", function, results)
        self.call_stack.pop()
        self.scope, self.cell_index, self.return_values, self.conditions = caller_state
        return result

    def pass_argument(self, node: ast.expr) -> _Variable:
        """A variable is passed by reference, so that the callee's mutations reach the caller."""
        if isinstance(node, ast.Name) and node.id in self.scope:
            return self.read_variable(node.id)
        return _Variable(self.evaluate_expression(node), self.statement)


def find_hand_ins(code_cells: Sequence[str]) -> list[HandIn]:
    """Return the calls of `hand_in`, up to the point where the code is too complex to analyse."""
    builder = _GraphBuilder()
    with suppress(RecursionError, ValueError):  # too deep, too many values, or a huge integer
        for cell_index, source in enumerate(code_cells):
            builder.add_cell(cell_index, source)
    return builder.hand_ins
