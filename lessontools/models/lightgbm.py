"""The adapter for LightGBM. It reads the text that a model is saved as."""

import json
import re
from functools import partial
from typing import Any

import numpy as np

from lessontools.core.conventions import NEAR_ZERO, Routing
from lessontools.core.spans import offsets, spans
from lessontools.core.table import Array, Column
from lessontools.models.boosters import Booster, Nodes, own_categories, set_bits

_UNITS = {
    "log-odds": r"binary sigmoid:1|multiclassova .* sigmoid:1|cross_entropy",
    "score": r"multiclass .*",
    "log of the prediction": r"poisson|gamma|tweedie",
    "prediction": r"regression|regression_l1|huber|fair|quantile|mape",
}
_NO_GAPS, _ZERO_IS_GAP, _NAN_IS_GAP = range(3)  # without a side for gaps, a gap counts as 0
ROUTING = Routing(
    unknown_is_gap=True, exact_spelling=True, states_thresholds=True, usual_gap="zero"
)


def read(model: Any, inputs: Any) -> Booster:
    booster = getattr(model, "booster_", model)
    text = booster.model_to_string()  # up to the best round, as `predict` is
    body, _, tail = text.partition("\nend of trees\n")
    head, *trees = map(_settings, body.split("\nTree="))
    if not trees:
        raise ValueError("This model has no trees. Fit it for one round or more.")
    if any(tree.get("is_linear") == "1" for tree in trees):
        raise ValueError("Linear trees have a model in each leaf. Fit it with linear_tree=False.")
    columns, codes = _columns(head, tail, inputs)
    nodes, zero_is_gap = _nodes(trees, columns)
    if zero_is_gap:
        columns = [Column(c.name, gap_value=0.0) if c.categories is None else c for c in columns]

    objective, n_scores = head.get("objective", ""), int(head["num_tree_per_iteration"])
    unit = next((unit for unit, of in _UNITS.items() if re.fullmatch(of, objective)), "raw score")
    n_classes = n_scores if n_scores > 1 else 2 * objective.startswith("binary")
    rounds, scores = np.divmod(np.arange(len(trees)), n_scores)
    is_forest, notes = "average_output" in head, []
    if booster.best_iteration > 0:
        notes.append(f"Early stopping kept {rounds[-1] + 1} of its rounds.")
    if nodes.weight[offsets(nodes.sizes)].std() > 0 or re.search(r"bagging_freq: [1-9]", tail):
        notes.append("Counts are of the rows that were sampled for this tree.")
    is_dart = "[boosting: dart]" in tail
    return Booster(
        nodes,
        tuple(columns),
        codes,
        ROUTING,
        start=np.zeros(n_scores),
        unit=unit,
        classes=list(getattr(model, "classes_", range(n_classes))),
        scores=scores,
        rounds=rounds,
        rates=np.full(len(trees), 1 / (rounds[-1] + 1) if is_forest else 1.0),
        predict_raw=partial(predict_raw, round_count=int(rounds[-1]) + 1 if is_forest else 1),
        leaf="divided by the number of rounds" if is_forest else Booster.leaf,
        notes=tuple(notes),
        has_start_in_leaves=not is_forest and (float(trees[0]["shrinkage"]) == 1 or is_dart),
        mode="forest" if is_forest else "dart" * is_dart,
    )


def predict_raw(model: Any, inputs: Any, round_count: int) -> Array:
    """A forest's raw score is the sum over its rounds, so it is divided by `round_count`."""
    booster = getattr(model, "booster_", model)
    return booster.predict(inputs, raw_score=True) / round_count


def get_overriding_aliases(name: str) -> list[str]:
    """Return the other names of parameter `name`, unless it is the main name, which always wins."""
    from lightgbm.basic import _ConfigAliases

    aliases = _ConfigAliases.get_by_alias(name)
    return [] if aliases == _ConfigAliases.get(name) else sorted(aliases - {name})


def leaf_counts(model: Any) -> tuple[list[int], int]:
    """The leaves of each tree, and the number of rounds, even of a model that cannot be shown."""
    found = re.findall(r"(?m)^num_leaves=(\d+)", model.booster_.model_to_string())
    return list(map(int, found)), model.booster_.current_iteration()


def first_rounds(rounds: int) -> dict[str, Any]:
    """The argument that makes it predict with only its first rounds."""
    return {"num_iteration": rounds}


def _settings(lines: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in lines.split("\n"))


def _nodes(trees: list[dict[str, str]], columns: list[Column]) -> tuple[Nodes, bool]:
    """Each tree's questions and then its leaves, in LightGBM's order. And whether 0 is a gap."""

    def joined(name: str, kind: type = float) -> Array:
        return np.fromstring(
            " ".join([tree.get(name, "") for tree in trees]).strip(), kind, sep=" "
        )

    n_leaves = joined("num_leaves", np.intp)
    sizes = 2 * n_leaves - 1
    tree, inner = spans(offsets(sizes), n_leaves - 1)

    def placed(at_inner: Array, at_leaves: Any = 0) -> Array:
        found = np.empty(sizes.sum(), at_inner.dtype)
        found[inner], found[leaves] = at_inner, at_leaves
        return found

    leaves = spans(offsets(sizes) + n_leaves - 1, n_leaves)[1]
    left, right = (  # leaf i is written as -1 - i
        np.where(to < 0, n_leaves[tree] - 2 - to, to)
        for to in (joined("left_child", np.intp), joined("right_child", np.intp))
    )
    feature, threshold = joined("split_feature", np.intp), joined("threshold")
    flags = joined("decision_type", np.intp)
    is_set, gaps = flags & 1 > 0, flags >> 2
    threshold[threshold == -NEAR_ZERO] = np.nextafter(-NEAR_ZERO, -1)
    gaps_left = np.where(gaps == _NO_GAPS, threshold >= 0, flags & 2 > 0) & ~is_set

    # A set's "threshold" is the number of its run of 32-bit words, within its tree.
    n_sets, ends = joined("num_cat", np.intp), joined("cat_boundaries", np.intp)
    lengths = np.diff(ends)[np.diff(ends) > 0]
    run = offsets(n_sets)[tree[is_set]] + threshold[is_set].astype(np.intp)
    which, word = spans(offsets(lengths)[run], lengths[run])
    line, bit = set_bits(joined("cat_threshold", np.int64)[word, None])
    within = word - offsets(lengths)[run][which]
    members = [np.array([inner[is_set][which[line]], 32 * within[line] + bit])]
    for at, column in enumerate(columns):  # ordered categories are cut by their codes
        if column.categories is not None and len(cuts := np.flatnonzero(~is_set & (feature == at))):
            says_yes = np.arange(len(column.categories)) <= threshold[cuts, None]
            says_yes[:, 0] = np.where(gaps[cuts] == _ZERO_IS_GAP, gaps_left[cuts], says_yes[:, 0])
            cut, code = np.nonzero(says_yes)
            members.append(np.array([inner[cuts[cut]], code]))

    for each in trees:  # a lone leaf may have no count
        each["leaf_count"] = each.get("leaf_count", "").lstrip("0") or "1"
    nodes = Nodes(
        sizes,
        placed(left, -1),
        placed(right, -1),
        placed(feature),
        placed(threshold),
        gaps_say_yes=placed(gaps_left),
        saw_gaps=placed((gaps != _NO_GAPS) & ~is_set),
        members=np.hstack(members),
        value=placed(np.zeros(len(inner)), joined("leaf_value")),
        weight=placed(joined("internal_count"), joined("leaf_count")),
        gain=placed(joined("split_gain")),
    )
    return nodes, bool((gaps[~is_set] == _ZERO_IS_GAP).any())


def _columns(head: dict[str, str], tail: str, inputs: Any) -> tuple[list[Column], dict[int, Any]]:
    """The columns, and the codes of those whose categories are plain numbers."""
    names, infos = head["feature_names"].split(" "), head["feature_infos"].split(" ")
    if names == [f"Column_{at}" for at in range(len(names))]:
        names = [f"x{at}" for at in range(len(names))]
    codes = {
        at: sorted(code for code in map(int, info.split(":")) if code >= 0)
        for at, info in enumerate(infos)
        if info != "none" and info[0] != "["  # a column of numbers has its range in brackets
    }
    # It keeps the categories of pandas' columns in order, but not which columns those were.
    lists = json.loads(tail.rpartition("\npandas_categorical:")[2] or "null") or []
    declared = re.search(r"\[categorical_feature: ([\d,]+)\]", tail)
    guesses = [list(own_categories(inputs, names)), sorted(codes)]
    guesses.insert(1, sorted(map(int, declared[1].split(","))) if declared else [])
    places = next((each for each in guesses if len(each) == len(lists)), None) if lists else []
    if places is None:
        raise ValueError(
            "LightGBM does not keep which columns had categories. Pass X as it was in training, "
            "with pandas' category type, as in lt.rules(model, X, tree=0)."
        )
    named = dict(zip(places, lists, strict=True))
    codes = {at: each for at, each in codes.items() if at not in named}
    found = {at: tuple(each) for at, each in (named | codes).items()}
    return [Column(name, found.get(at)) for at, name in enumerate(names)], codes
