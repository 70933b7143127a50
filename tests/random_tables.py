"""Seeded tables with numbers, categories and gaps, whose target depends on the columns."""

import numpy as np
import pandas as pd


def random_table(seed, rows=120, classes=3, gaps=0.1, numeric=3, text=2, decimals=1):
    """`classes=0` gives a numeric target."""
    rng = np.random.default_rng(seed)
    columns, signal = {}, rng.normal(size=rows)
    for number in range(numeric):
        columns[f"n{number}"] = x = (rng.normal(size=rows) + 0.6 * signal).round(decimals)
        signal = signal + rng.normal() * x
    for number in range(text):
        size = rng.integers(2, 7)
        codes = (rng.integers(size, size=rows) + (signal > 0) * (rng.random(rows) < 0.5)) % size
        columns[f"t{number}"] = np.array(list("abcdef"), dtype=object)[codes]
        signal = signal + rng.normal(size=size)[codes]
    X = pd.DataFrame(columns)
    X = X.mask(rng.random(X.shape) < gaps)
    signal = signal + rng.normal(size=rows)
    if not classes:
        return X, pd.Series(signal, name="target")
    edges = np.quantile(signal, np.linspace(0, 1, classes + 1)[1:-1])
    return X, pd.Series([f"class{code}" for code in np.searchsorted(edges, signal)], name="target")


def outline(tree):
    """A tree as plain values, for comparing with another."""
    return [
        (tree.path_text(node), round(float(tree.weight[node]), 6), *tree.value[node].round(8))
        for node in range(tree.node_count)
    ]
