import pytest

import lessontools as lt


def test_every_state_agrees_with_the_measures_of_its_labels():
    state = lt.impurity_explorer((3, 2)).state
    for shown, measure in zip(state["measures"], (lt.gini, lt.entropy, lt.error_rate), strict=True):
        for b, by_a in enumerate(shown["gain"]):
            for left_a, by_b in enumerate(by_a):
                for left_b, gain in enumerate(by_b):
                    left = [0] * left_a + [1] * left_b
                    right = [0] * (5 - b - left_a) + [1] * (b - left_b)
                    after = sum(len(side) / 5 * measure(side) for side in (left, right) if side)
                    assert gain == pytest.approx(measure(left + right) - after, abs=5.1e-5)


@pytest.mark.parametrize("counts", [(1, 0), (30, 2), (1, 2, 3), (-1, 5), (0.5, 4), 8])
def test_other_counts_are_refused(counts):
    with pytest.raises(ValueError, match="two whole numbers"):
        lt.impurity_explorer(counts)
