"""Extract the trees of a model or a Total, with the rows encoded as those trees take them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lessontools.core.table import Array, Column
from lessontools.core.tree import Tree
from lessontools.data.inputs import encode, read_rows
from lessontools.models.adapter_types import Member, Total
from lessontools.models.adapters import booster_module
from lessontools.models.fitted_on import trail_through, users_columns, with_columns, without_names
from lessontools.models.scikit_learn_trees import single_tree
from lessontools.models.wrappers import (
    final_step,
    get_fold_models,
    is_one_tree,
    is_search,
    no_winner,
    not_fitted,
    unwrapped,
)


@dataclass(frozen=True, eq=False)
class TreeGroup:
    """Some of a model's trees, end to end, and the rows as they meet them."""

    trees: Tree
    values: Array
    names: list[str]  # where each of the trees' columns comes from
    numbers: Array  # which of the model's trees these are


def only_tree(model: Any, is_member: bool = False) -> Tree:
    if isinstance(model, Tree):
        return replace(model, read_rows=read_rows)
    if isinstance(getattr(model, "tree_", None), Tree):
        return model.tree_
    if hasattr(getattr(model, "tree_", None), "children_left"):
        return replace(single_tree(model), read_rows=read_rows)
    name = type(model).__name__
    if is_member:
        raise TypeError(f"This ensemble is made of {name} models, not of single trees.")
    if isinstance(model, type):
        raise TypeError(f"Pass a fitted model, not its class: {model.__name__}().fit(X, y).")
    if is_search(model):
        raise no_winner(model)
    if is_one_tree(model) or (hasattr(model, "n_estimators") and not hasattr(model, "estimators_")):
        raise not_fitted(model)
    if attribute := _find_tree_attribute(model):
        raise TypeError(
            f"model is, or ends in, a {name}, whose predictions cannot be shown. To show a model "
            f"inside it, pass that {name}'s attribute {attribute}."
        )
    raise TypeError(f"Expected a fitted decision tree, such as lt.CARTClassifier, not a {name}.")


def _find_tree_attribute(wrapper: Any) -> str | None:
    """Return the attribute of `wrapper` that holds a tree model, such as 'estimators_[0]'."""
    for name, value in getattr(wrapper, "__dict__", {}).items():
        if name.endswith("_") and not name.startswith("_"):
            is_list = isinstance(value, list)
            for index, candidate in enumerate(value if is_list else [value]):
                final = final_step(candidate)
                is_ensemble = hasattr(final, "n_estimators") or booster_module(final)
                if is_one_tree(final) or is_ensemble or get_fold_models(final):
                    return f"{name}[{index}]" if is_list else name
    return None


def encode_by_position(inputs: Any, tree: Tree) -> Array:
    """Return `values[feature, row]` for `inputs`, whose columns are unnamed and in tree order."""
    columns = [replace(column, name=f"x{index}") for index, column in enumerate(tree.columns)]
    return encode(inputs, columns, tree.routing.exact_spelling)


def build_tree_total(tree: Tree) -> Total:
    if tree.classes is None:
        return Total([tree], np.zeros(1), "prediction")
    kept = slice(len(tree.classes) == 2, None)
    classes = tree.classes[kept].tolist()
    tree = replace(tree, value=tree.value[:, kept])
    return Total([tree], np.zeros(len(classes)), "probability", classes)


def iterate_groups(
    total: Total, first: Any, steps: list[Any], columns: tuple[Column, ...], X: Any
) -> Iterator[TreeGroup]:
    names, done = [column.name for column in columns], 0
    inputs, read = None, {}
    for part in total.parts:
        if inputs is None and (steps or isinstance(part, Member)):
            inputs, names = _through(steps, first, X, names)
        if isinstance(part, Member):
            trees, values, own = read_member(part, inputs, names)
        else:
            trees, own = part, names
            if part.columns not in read:
                read[part.columns] = (
                    encode_by_position(inputs, part)
                    if steps
                    else read_rows(X, with_columns(part, columns))
                )
            values = read[part.columns]
        count = int((trees.parent < 0).sum())
        yield TreeGroup(trees, values, own, done + np.arange(count))
        done += count


def read_member(member: Member, inputs: Any, names: list[str]) -> tuple[Tree, Array, list[str]]:
    """Return the member's tree, `inputs` encoded for it, and the source of each of its features."""
    steps, final = unwrapped(member.model)
    tree = member.finish(only_tree(final, is_member=True))
    if member.features is not None:
        from lessontools.models.steps.following import Pick

        inputs = Pick(member.features.tolist()).transform(inputs)
        names = [names[at] for at in member.features]
    if steps:
        inputs, names = _through(steps, steps[0], inputs, names)
    return tree, encode_by_position(inputs, tree), names


def _through(steps: list[Any], first: Any, X: Any, names: list[str]) -> tuple[Any, list[str]]:
    """What the steps make of X, and for each column of that, its source's name."""
    trail = trail_through(users_columns(first, X), first, steps)
    inputs = without_names(trail.inputs(X))
    return inputs, trail.source_names(np.shape(inputs)[1], names)
