"""The words for what a tree's counts are, and for what its leaves do."""

from lessontools.core.tree import Tree
from lessontools.views.digits import count_text, number_text, rows_text


def counted_in(tree: Tree) -> str:
    """ "rows", "draws", "weight" or "cover". C4.5's shares of rows are still called rows."""
    is_weighted = (tree.weight != tree.n_rows).any() and not tree.questions.shares_gaps
    return "weight" if tree.meaning.counts == "rows" and is_weighted else tree.meaning.counts


def amount_text(amount: float, unit: str) -> str:
    """A node's size.

    >>> amount_text(1, "rows"), amount_text(8, "draws"), amount_text(2.5, "weight")
    ('1 row', '8 draws', 'weight 2.5')
    """
    if unit in ("weight", "cover"):
        return f"{unit} {count_text(amount)}"
    return rows_text(amount).replace("row", unit.removesuffix("s"))


def verb_of(tree: Tree) -> str:
    """What comes before a leaf's value: "predict" or, in boosting, the likes of "add 0.1 ×"."""
    rate = tree.meaning.rate
    if rate is None:
        return "predict"
    return "add" if rate == 1 else f"add {number_text(rate, 6)} ×"
