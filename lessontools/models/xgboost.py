"""The adapter for XGBoost. It reads the JSON that a model is saved as."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from lessontools.core.conventions import Routing
from lessontools.core.spans import offsets
from lessontools.core.table import Array, Column
from lessontools.data.inputs import is_sparse
from lessontools.models.boosters import Booster, Nodes, own_categories

_BASE_MARGINS = np.array([2.0, -1.5, 0.5])  # unsorted, since some objectives sort their outputs
_INVERSE_LINKS: dict[str, Callable[[Array], Array]] = {
    "prediction": lambda margin: margin,
    "log-odds": lambda margin: 1 / (1 + np.exp(-margin)),
    "log of the prediction": np.exp,
    "log of 1 + the prediction": np.expm1,
}
_ALIASES = [
    ("learning_rate", "eta"),
    ("gamma", "min_split_loss"),
    ("reg_lambda", "lambda"),
    ("reg_alpha", "alpha"),
    ("random_state", "seed"),
    ("n_jobs", "nthread"),
]
_NO_TREES = (1, 1)  # an empty iteration_range; (0, 0) selects every round
_COVER = (
    "XGBoost keeps no count of rows. Cover is the sum of their Hessians. "
    "Values are rounded to 32 bits before they meet a threshold."
)
_DELETED = 2**31 - 1  # the column of a node that pruning removed


def read(model: Any, inputs: Any) -> Booster:
    is_wrapper = hasattr(model, "get_booster")
    native = model.get_booster() if is_wrapper else model
    saved = json.loads(native.save_raw("json"))
    learner = saved["learner"]
    booster, settings = learner["gradient_booster"], learner["learner_model_param"]
    if booster["name"] == "gblinear":
        raise TypeError("A linear booster has no trees. Fit it with booster='gbtree'.")
    forest = booster.get("gbtree", booster)["model"]
    ends, notes = forest["iteration_indptr"], [_COVER]
    # The wrappers predict with the rounds up to the best. A native Booster uses them all.
    best = learner["attributes"].get("best_iteration")
    if is_wrapper and best is not None and int(best) + 2 < len(ends):
        notes.insert(0, f"Early stopping kept {int(best) + 1} of {len(ends) - 1} rounds.")
        ends = ends[: int(best) + 2]
    trees = forest["trees"][: ends[-1]]
    if not trees:
        raise ValueError("This model has no trees. Fit it for one round or more.")
    if int(trees[0]["tree_param"]["size_leaf_vector"]) > 1:
        raise ValueError(
            "Vector leaves cannot be shown. Fit it with multi_strategy='one_output_per_tree'."
        )

    missing = model.missing if is_wrapper and model.missing is not None else np.nan
    if is_sparse(inputs):  # what a sparse matrix leaves out is a gap to XGBoost
        if missing == missing and missing != 0:
            raise ValueError(
                f"Both 0 and {missing:g} are gaps to this model, since its rows are a sparse "
                "matrix. That cannot be shown. Fit it without missing=."
            )
        missing = 0
    nodes = _nodes(trees)
    columns, codes, has_names = _columns(saved, forest, nodes, inputs, missing)
    if codes and inputs is None:
        notes.append("Categories are shown as XGBoost's codes. If they have names, pass X.")
    # Since XGBoost 3.5, `missing` does not apply to the codes of a pandas category column.
    masked_features = list(codes if saved["version"] >= [3, 5] else range(len(columns)))
    nodes = _with_missing_category(nodes, missing, masked_features)

    objective = learner["objective"]["name"]
    start, unit = _query_intercept(native, len(columns))
    n_scores = len(start)
    if int(settings["num_class"]) > 1:
        unit = "score"
    elif objective == "binary:logitraw":  # predict returns the margin of these two unchanged
        unit = "log-odds"
    elif objective.startswith("rank:"):
        unit = "raw score"
    n_classes = int(settings["num_class"]) or 2 * (objective[:6] == "binary" and n_scores == 1)
    classes = (
        getattr(model, "classes_", range(n_classes)) if int(settings["num_target"]) == 1 else ()
    )
    dropouts = booster.get("weight_drop") or forest.get("weight_drop") or [1] * len(trees)
    return Booster(
        nodes,
        columns,
        codes,
        Routing(
            in_32_bits=True,
            exact_spelling=True,
            states_thresholds=True,
            usual_gap="no",
            unknown_says_no=not has_names,
            unknown_is_error=has_names,
        ),
        start,
        unit,
        list(classes),
        scores=np.array(forest["tree_info"][: len(trees)]),
        rounds=np.arange(len(ends) - 1).repeat(np.diff(ends)),
        rates=np.array(dropouts[: len(trees)], dtype=float),
        predict_raw=predict_raw,
        counts="cover",
        leaf="which includes the learning rate" + ", times dropout's weight" * (min(dropouts) != 1),
        notes=tuple(notes),
        mode="forest"
        if len(ends) == 2 and len(trees) > n_scores
        else "dart" * (min(dropouts) != 1),
    )


def predict_raw(model: Any, inputs: Any) -> Array:
    from xgboost import DMatrix

    if not hasattr(model, "get_booster"):
        inputs = DMatrix(inputs, enable_categorical=True, nthread=1)
    return model.predict(inputs, output_margin=True, validate_features=False)


def get_overriding_aliases(name: str) -> list[str]:
    """Return the other names of parameter `name`."""
    return [alias for pair in _ALIASES if name in pair for alias in pair if alias != name]


def leaf_counts(model: Any) -> tuple[list[int], int]:
    """The leaves of each tree, and the number of rounds, even of a model that cannot be shown."""
    booster = model.get_booster()
    return [tree.count("leaf=") for tree in booster.get_dump()], booster.num_boosted_rounds()


def first_rounds(rounds: int) -> dict[str, Any]:
    """The argument that makes it predict with only its first rounds."""
    return {"iteration_range": (0, rounds)}


def _query_intercept(native: Any, feature_count: int) -> tuple[Array, str]:
    """Return the base margin of each output and the name of its scale, as XGBoost computes them.

    Predicting with no trees leaves only the base margin and the objective's inverse link.
    """
    from xgboost import DMatrix

    def predict(base_margin: Array | None, output_margin: bool) -> Array:
        row_count = 1 if base_margin is None else len(base_margin)
        rows = DMatrix(np.zeros((row_count, feature_count)), base_margin=base_margin, nthread=1)
        options = {"iteration_range": _NO_TREES, "validate_features": False, "strict_shape": True}
        return native.predict(rows, output_margin=output_margin, **options).astype(float)

    start = predict(None, output_margin=True)[0]
    margins = np.outer(_BASE_MARGINS, np.linspace(1, 0.5, len(start)))
    outputs = predict(margins, output_margin=False)
    for unit, inverse_link in _INVERSE_LINKS.items():
        if np.allclose(outputs, inverse_link(margins), rtol=1e-4):
            return start, unit
    return start, "raw score"


def _nodes(trees: list[dict[str, Any]]) -> Nodes:
    def joined(name: str, kind: type = np.intp) -> Array:
        return np.fromiter(chain.from_iterable(tree[name] for tree in trees), kind)

    sizes = np.array([len(tree["parents"]) for tree in trees])
    first, feature = offsets(sizes), joined("split_indices")
    kept, root = feature != _DELETED, first.repeat(sizes)
    place = np.cumsum(kept) - 1
    left, right = (
        np.where(to < 0, -1, place[root + to] - place[root])
        for to in (joined("left_children"), joined("right_children"))
    )
    # A number that says yes goes left, but a category that is in the set goes right.
    is_set, number = joined("split_type") == 1, joined("split_conditions", float)
    asking = first.repeat([len(tree["categories_nodes"]) for tree in trees])
    asking = place[asking + joined("categories_nodes")].repeat(joined("categories_sizes"))
    below = np.nextafter(number.astype(np.float32), np.float32(-np.inf))
    return Nodes(
        np.add.reduceat(kept.astype(np.intp), first),
        np.where(is_set, right, left)[kept],
        np.where(is_set, left, right)[kept],
        feature[kept],
        threshold=below.astype(float)[kept],  # in 32 bits, x < t is x <= the number below t
        gaps_say_yes=((joined("default_left") == 1) != is_set)[kept],
        saw_gaps=np.zeros(kept.sum(), dtype=bool),
        members=np.array([asking, joined("categories")]),
        value=number[kept],
        weight=joined("sum_hessian", float)[kept],
        gain=joined("loss_changes", float)[kept],
        printed=number[kept],
    )


def _columns(
    saved: dict[str, Any], forest: dict[str, Any], nodes: Nodes, inputs: Any, missing: float
) -> tuple[tuple[Column, ...], dict[int, Any], bool]:
    """The columns, the codes of those that have no names, and whether the model keeps names."""
    learner = saved["learner"]
    width = int(learner["learner_model_param"]["num_feature"])
    names = learner.get("feature_names") or [f"x{at}" for at in range(width)]
    own = own_categories(inputs, names)
    stored = forest.get("cats", {}).get("enc") or [{}] * width  # since XGBoost 3.1
    columns, codes = [], {}
    for at, (name, kind) in enumerate(
        zip(names, learner.get("feature_types") or "q" * width, strict=True)
    ):
        if kind != "c":
            columns.append(Column(name, gap_value=None if np.isnan(missing) else float(missing)))
            continue
        is_non_ascii = "offsets" in stored[at] and min(stored[at].get("values") or [0]) < 0
        if is_non_ascii and saved["version"] < [3, 4]:
            categories = _recover_categories(stored[at], own.get(at))
        else:
            categories = _decode_categories(stored[at]) or own.get(at, ())
        if not categories and at not in own:
            node, code = nodes.members
            seen = (
                np.array(getattr(inputs, "iloc", inputs)[:, at]) if _is_table(inputs) else code[:0]
            )
            if seen.dtype.kind not in "iuf":
                raise ValueError(
                    f"This model does not keep the names of {name!r}'s categories. Pass X as it "
                    "was in training, with pandas' category type."
                )
            found = np.append(code[nodes.feature[node] == at], seen[seen >= 0]).astype(int)
            categories = codes[at] = tuple(np.unique(found).tolist())
        columns.append(Column(name, categories))
    return tuple(columns), codes, any(any(encoding.values()) for encoding in stored)


def _is_table(inputs: Any) -> bool:
    return hasattr(inputs, "iloc") or isinstance(inputs, np.ndarray)


def _decode_categories(encoding: dict[str, Any]) -> tuple[Any, ...]:
    """Return a column's stored category names, in the order of their codes."""
    if "offsets" not in encoding:
        return tuple(encoding.get("values", ()))
    stored = encoding.get("utf8_bytes", encoding.get("values", ()))  # renamed in XGBoost 3.5
    data = bytes(byte % 256 for byte in stored)
    return tuple(data[start:end].decode() for start, end in pairwise(encoding["offsets"]))


def _recover_categories(encoding: dict[str, Any], given: tuple[Any, ...] | None) -> tuple[Any, ...]:
    """Return the category names of XGBoost 3.1 to 3.3, which truncates non-ASCII text.

    Its offsets count characters but index bytes, so the last names are incomplete. They are
    completed from `given`, the column's categories in X, by the keys that XGBoost matches on.
    """
    if given is None:
        return ()
    data = bytes(byte % 256 for byte in encoding["values"])
    given_offsets = [0, *accumulate(len(str(name)) for name in given)]
    given_data = "".join(map(str, given)).encode()[: given_offsets[-1]]
    if (given_offsets, given_data) == (encoding["offsets"], data):
        return given
    given_keys = [given_data[start:end] for start, end in pairwise(given_offsets)]
    name_by_key, text = dict(zip(given_keys, given, strict=True)), data.decode(errors="ignore")
    return tuple(
        text[start:end]
        if end <= len(text)
        else name_by_key.get(data[start:end], f"{text[start:end]}… (code {code})")
        for code, (start, end) in enumerate(pairwise(encoding["offsets"]))
    )


def _with_missing_category(nodes: Nodes, missing: float, features: list[int]) -> Nodes:
    """In `features`, route the category whose code equals `missing` as a missing value."""
    if not 0 <= missing < 2**24 or missing % 1:
        return nodes
    is_masked = np.isin(nodes.feature, features)
    others = nodes.members[:, (nodes.members[1] != missing) | ~is_masked[nodes.members[0]]]
    node = np.flatnonzero(nodes.gaps_say_yes & is_masked)
    members = np.hstack([others, [node, np.full(len(node), int(missing))]])
    return replace(nodes, members=members)
