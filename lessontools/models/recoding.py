"""A step of our own that turns text and gaps into numbers, for scikit-learn's ensembles."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd

from lessontools.core.table import Array, Table
from lessontools.data.inputs import encode
from lessontools.models.origins import Origin, Source, Transform
from lessontools.models.steps.following import Origins, through

MOST_INDICATORS = 30  # for one text column; its rarer categories share "none of these"


class AsNumbers:
    """A 0/1 column for each of the table's categories; for its gaps, the median and a 0/1 column.

    scikit-learn's versions treat gaps differently, and most refuse text.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.feature_names_in_ = [column.name for column in table.columns]

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        return self.of_values(encode(X, self.table.columns))

    def of_values(self, values: Array) -> pd.DataFrame:
        lines = (origin(values[origin.source.position]) for origin in self.origins)
        return pd.DataFrame({f"x{at}": line for at, line in enumerate(lines)}, dtype=float)

    @cached_property
    def origins(self) -> Origins:
        found: Origins = []
        for at, (column, line) in enumerate(
            zip(self.table.columns, self.table.values, strict=True)
        ):
            origin, known = Origin(Source(column.name, at, time=column.time)), line[~np.isnan(line)]
            has_gaps = len(known) < len(line)
            if column.categories is None and len(known):
                found.append(origin.filled(np.median(known), False) if has_gaps else origin)
            elif column.categories:
                counts = np.bincount(known.astype(int))
                common = np.sort(np.argsort(-counts, kind="stable")[:MOST_INDICATORS])
                text = replace(
                    origin, categories=column.categories, is_encoded=True, expects_gaps=has_gaps
                )
                for code in common[1:] if len(counts) == 2 else common:
                    found.append(text.then(partial(_is, int(code))))
            if has_gaps:
                found.append(origin.marking_gaps())
        return found


def _is(code: int, codes: Array) -> Array:
    return (codes == code).astype(float)


@through.register
def _as_numbers(step: AsNumbers, origins: Origins, rows: Transform) -> Origins:
    return step.origins
