"""Take the answers out of a cell, for a lab's student copy or an assignment's hand-out."""

import ast
import copy
import re
import textwrap

_BLOCK = re.compile(r"^( *)# solution *\n(.*?)^ *# end solution *$", re.M | re.S)
_MARKER = re.compile(r"#\s*(end\s+)?solution\s*$", re.M | re.I)
_GAP = "...  # your code here"


def _returns(node: ast.AST) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return False
    return isinstance(node, ast.Return) or any(map(_returns, ast.iter_child_nodes(node)))


def _names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _names(part)]
    return [ast.unparse(target)] if isinstance(target, ast.Name | ast.Attribute) else []


def _definition(node: ast.FunctionDef | ast.ClassDef) -> str:
    """The signature and docstring, over a blank body."""
    bare = copy.copy(node)
    bare.body = node.body[:1] if ast.get_docstring(node) else []
    body = _outline(node.body) if isinstance(node, ast.ClassDef) else _GAP
    return f"{ast.unparse(bare)}\n{textwrap.indent(body, '    ')}"


def _outline(statements: list[ast.stmt]) -> str:
    """What the statements define, without how."""
    if any(map(_returns, statements)):
        return _GAP
    lines = []
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            lines.append(_definition(node))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            lines.append(ast.unparse(node))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            lines += [f"{name} = ..." for target in targets for name in _names(target)]
    return "\n".join(dict.fromkeys(lines)) or _GAP


def blank(source: str) -> str:
    r"""Blank the lines between `# solution` and `# end solution`.

    >>> blank("# solution\ngain = 0.5 - 0.25\n# end solution\ngain")
    'gain = ...\ngain'
    """

    def outlined(block: re.Match[str]) -> str:
        return textwrap.indent(_outline(ast.parse(textwrap.dedent(block[2])).body), block[1])

    return _BLOCK.sub(outlined, source)


def marks_a_solution(source: str) -> bool:
    return bool(_MARKER.search(source))


def without_answer(source: str) -> str:
    """The code of a cell that holds an answer, blanked. It fails rather than leave any in."""
    try:
        blanked = blank(source)
    except SyntaxError as error:
        raise ValueError("Put the solution marks around whole statements.") from error
    if blanked == source or marks_a_solution(blanked):
        raise ValueError(
            "Its answer would be published. Put it between a line `# solution` and a line "
            "`# end solution`."
        )
    return blanked


def refuse_answer_in_prose(source: str) -> None:
    if _BLOCK.search(source):
        raise ValueError("Only code is blanked. Move the answer to a cell tagged `solution`.")
