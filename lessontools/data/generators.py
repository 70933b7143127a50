"""Small made-up tables with a shape that you can see.

They draw only on `random.Random.random`, whose sequence Python promises never to change, and are
rounded, so every machine gets the same values.
"""

import math
from random import Random
from statistics import NormalDist

import pandas as pd


def _noise(random: Random, spread: float) -> float:
    return NormalDist(0, spread).inv_cdf(random.random())


def _square(rows: int, seed: int, low: float, high: float) -> pd.DataFrame:
    random = Random(seed)
    points = [[round(low + (high - low) * random.random(), 2) for _ in "xy"] for _ in range(rows)]
    return pd.DataFrame(points, columns=["x1", "x2"])


def moons(rows: int = 200, noise: float = 0.25, seed: int = 0) -> pd.DataFrame:
    """Two interlocking half circles, blurred until a deep tree has noise to learn.

    >>> moons()["moon"].value_counts().to_dict()
    {'upper': 100, 'lower': 100}
    """
    random = Random(seed)
    points = []
    for row in range(rows):
        angle = math.pi * random.random()
        x1, x2, moon = math.cos(angle), math.sin(angle), "upper"
        if row % 2:
            x1, x2, moon = 1 - x1, 0.5 - x2, "lower"
        points.append((x1 + _noise(random, noise), x2 + _noise(random, noise), moon))
    return pd.DataFrame(points, columns=["x1", "x2", "moon"]).round(2)


def xor(rows: int = 200, seed: int = 0) -> pd.DataFrame:
    """Points in a square; "yes" where exactly one of the two features is positive.

    >>> list(xor().columns)
    ['x1', 'x2', 'xor']
    """
    table = _square(rows, seed, -1, 1)
    differ = (table["x1"] > 0) != (table["x2"] > 0)
    return table.assign(xor=differ.map({True: "yes", False: "no"}))


def diagonal(rows: int = 200, seed: int = 1) -> pd.DataFrame:
    """Points in a square, "above" or "below" the line x2 = x1.

    >>> sorted(set(diagonal()["side"]))
    ['above', 'below']
    """
    table = _square(rows, seed, 0, 10)
    return table.assign(side=(table["x2"] > table["x1"]).map({True: "above", False: "below"}))


def wave(rows: int = 120, noise: float = 0.25, seed: int = 0) -> pd.DataFrame:
    """y = sin(x) plus noise, for x from 0 to 10 in rising order.

    >>> wave().shape
    (120, 2)
    """
    random = Random(seed)
    xs = sorted(round(10 * random.random(), 2) for _ in range(rows))
    return pd.DataFrame({"x": xs, "y": [round(math.sin(x) + _noise(random, noise), 2) for x in xs]})
