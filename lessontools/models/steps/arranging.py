"""Steps that pick, drop or gather columns, or hand them to other steps."""

from functools import partial

import numpy as np
from sklearn import compose, pipeline
from sklearn.feature_selection import SelectorMixin

from lessontools.models.origins import Transform, made_by
from lessontools.models.steps.following import Origins, Pick, UnknownWidth, after, follow, through


@through.register
def _pipeline(step: pipeline.Pipeline, origins: Origins, rows: Transform) -> Origins:
    return follow([each for _, each in step.steps], origins, rows)[0]


@through.register
def _pick(step: Pick, origins: Origins, rows: Transform) -> Origins:
    return [origins[at] for at in step.features]


@through.register
def _selector(step: SelectorMixin, origins: Origins, rows: Transform) -> Origins:
    return [origins[at] for at in step.get_support(indices=True)]


@through.register
def _column_transformer(
    step: compose.ColumnTransformer, origins: Origins, rows: Transform
) -> Origins:
    found, whole = [], partial(after, step, rows)
    for name, part, columns in step.transformers_:
        outputs = range(step.output_indices_[name].start, step.output_indices_[name].stop)
        if outputs:
            pick = Pick(step._transformer_to_input_indices[name], True, np.isscalar(columns))
            try:
                made = follow([pick, part], origins, rows)[0]
            except UnknownWidth as error:
                names = [f"{name}{number}" for number in range(len(outputs))]
                own = partial(after, Pick(list(outputs), True), whole)
                made = made_by(str(error), names, own)
            found += _weighted(made, (step.transformer_weights or {}).get(name))
    return found


@through.register
def _union(step: pipeline.FeatureUnion, origins: Origins, rows: Transform) -> Origins | None:
    weights = step.transformer_weights or {}
    parts = [(name, part) for name, part in step.transformer_list if part != "drop"]
    found = (_weighted(follow([part], origins, rows)[0], weights.get(name)) for name, part in parts)
    return [each for made in found for each in made]


def _weighted(origins: Origins, weight: float | None) -> Origins:
    if weight is not None and weight <= 0:
        raise UnknownWidth("transformer_weights")
    return origins if weight is None else [each.then(lambda x: x * weight) for each in origins]
