import numpy as np
import pytest

from lessontools.views.layout import lay_out


@pytest.mark.parametrize("seed", range(20))
def test_nodes_keep_their_order_never_overlap_and_fill_the_page(seed):
    rng, children, levels, n_nodes = np.random.default_rng(seed), {}, [[0]], 1
    for _ in range(5):
        for node in levels[-1]:
            children[node] = list(range(n_nodes, n_nodes := n_nodes + rng.choice([0, 2, 2, 4])))
        levels.append([child for node in levels[-1] for child in children[node]])
    sizes = {node: tuple(rng.uniform(20, 200, 2)) for node in range(n_nodes)}

    x, y, width, height = lay_out(children, sizes, gap=10)

    left, right = ({n: x[n] + sign * sizes[n][0] / 2 for n in sizes} for sign in (-1, 1))
    for level in levels:
        assert all(right[a] <= left[b] + 1e-9 for a, b in zip(level, level[1:], strict=False))
    for node, below in children.items():
        if below:
            assert x[node] == pytest.approx((x[below[0]] + x[below[-1]]) / 2)
            assert y[below[0]] >= y[node] + sizes[node][1] + 10 - 1e-9
    assert (min(left.values()), max(right.values())) == pytest.approx((0, width), abs=1e-9)
    assert max(y[node] + sizes[node][1] for node in sizes) == pytest.approx(height)
