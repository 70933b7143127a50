"""The user's columns that a model was fitted on, and rows in the form that it takes them."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lessontools.core.table import Column
from lessontools.core.tree import Tree
from lessontools.data.inputs import as_frame, is_sparse
from lessontools.data.times import loaded_dates
from lessontools.models.adapters import booster_module
from lessontools.models.wrappers import get_fold_models, input_names, unwrapped

if TYPE_CHECKING:
    from lessontools.models.trail import Trail


def trail_through(columns: tuple[Column, ...], first: Any, steps: list[Any]) -> "Trail":
    from lessontools.models.trail import Trail  # it loads much of scikit-learn

    return Trail(columns, hasattr(first, "feature_names_in_"), steps)


def model_inputs(steps: list[Any], X: Any) -> Any:
    """X as the model behind these steps takes it. Without X, only whether that is sparse."""
    if not steps:
        return X
    if X is None:
        from lessontools.models.steps.following import empty_output

        return empty_output(steps)
    return trail_through(users_columns(steps[0], X), steps[0], steps).sent(X)


def encoded_names(model: Any, X: Any) -> list[str]:
    """The columns of X that any model's earlier steps take as categories, numbers or not."""
    steps, final = unwrapped(model)
    if not steps and (fold_models := get_fold_models(final)):
        return encoded_names(fold_models[0], X)
    if not steps:
        return []
    columns = users_columns(steps[0], X)
    return [columns[at].name for at in trail_through(columns, steps[0], steps).encoded_columns()]


def users_columns(first: Any, X: Any, adapter: Any = None) -> tuple[Column, ...]:
    """The columns that `first`, the model or its first step, was fitted on. None, for documents."""
    if booster_module(first):
        names = [column.name for column in adapter.columns]
        if names == [str(at) for at in range(len(names))]:  # a DataFrame's default
            names = [f"x{name}" for name in names]
    else:
        names = input_names(first)
    if hasattr(X, "columns") and len(X.columns) == len(names):
        is_unnamed = names == [f"x{at}" for at in range(len(names))]
        names = list(as_frame(X).columns) if is_unnamed and set(X.columns) != set(names) else names
    if hasattr(X, "columns") and booster_module(first) == "lightgbm":  # it writes _ for a space
        spelt = {name.replace(" ", "_"): name for name in as_frame(X).columns}
        names = [spelt.get(name, name) for name in names]
    dates = loaded_dates(X) if hasattr(X, "attrs") and hasattr(X, "columns") else []
    return tuple(Column(str(name), time="date" if name in dates else None) for name in names)


def with_columns(tree: Tree, columns: tuple[Column, ...]) -> Tree:
    pairs = zip(tree.columns, columns, strict=True)
    renamed = (replace(old, name=new.name, time=old.time or new.time) for old, new in pairs)
    return replace(tree, columns=tuple(renamed))


def without_names(inputs: Any) -> Any:
    """A step's output, to be matched with the tree's columns by position."""
    if is_sparse(inputs):
        return inputs.toarray()
    if hasattr(inputs, "set_axis"):
        return inputs.set_axis(range(inputs.shape[1]), axis=1)
    return inputs.to_numpy() if hasattr(inputs, "to_numpy") else inputs
