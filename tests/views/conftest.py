import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def made_up():
    """Seeded tables of two number columns and two text columns, with or without gaps."""

    def table(seed, gaps=True, numeric=False, n=70):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(
            {
                "size": random.normal(size=n) * 10.0 ** random.integers(-3, 5),
                "age": random.integers(0, 9, n) / 10,
                "colour": random.choice(["red", "green", "blue", "grey", "pink", "teal"], n),
                "shop": random.choice(["north", "south", "west"], n),
            }
        )
        if gaps:
            X = X.mask(random.random(X.shape) < 0.12)
        y = random.normal(size=n).round(2) if numeric else random.choice(["a", "b", "c"], n)
        return X, pd.Series(y, name="answer")

    return table
