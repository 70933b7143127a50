"""The rule for numbers in prose, case by case."""

import random
from decimal import Decimal

import pytest
from notebook_cells import code, words

from tools import prose
from tools.numerals import borne_out, numerals

PRINTED = "gini 0.459184 rows 4601 leaves 17 change -0.25 share 91.3% alpha 1.2e-05 mean 5.6 20640"


@pytest.fixture
def check(draft):
    return lambda *cells: prose.problems(draft(words("## Section"), *cells))


@pytest.mark.parametrize(
    "text",
    [
        "0.459, 0.46, 0.5 and .459",
        "45.9%, 46 %, 46 per cent and 0.913",
        "4,601 or 4601 rows, about 20,640 or about 21,000, and roughly 6",
        "−0.25, -0.25 and (−25%)",
        "17–4601 and 17-4601",
        r"$\frac{45}{98} \approx 0.459$, 45/98 and $4{,}601$ and $45.9\%$",
        r"$1.2 \times 10^{-5}$ and 0.000012",
        r"$1 - \sum_{k=3} p_k^4 + 2 \log_2 x_{37} - 0.459$",
        r"$-0.459 \log_2 0.459$ and $x = -0.25$",
        "C4.5, ID3 and F1, in scikit-learn 1.10",
        "Chapter 3, chapters 8 to 12 and 14, lab 6, exercise 3.2",
        "### 3. A heading\n\n7. a list\n\n**8.** An exercise",
        "[9. ID3 by hand](https://example.org/09) and <https://example.org/44>",
        "`max_depth = 33` is quoted from the code",
    ],
)
def test_accepts(check, text):
    assert check(code("dict(max_depth=33)", PRINTED), words(text)) == []


@pytest.mark.parametrize(
    "text, number",
    [
        ("0.458", "0.458"),
        ("0.45", "0.45"),
        ("0.4590", "0.4590"),
        ("45.8%", "45.8%"),
        ("4,602 rows", "4,602"),
        ("21,000 rows", "21,000"),
        ("6 leaves", "6"),
        ("It is 18.", "18"),
        ("depth-8", "8"),
        ("0.25", "0.25"),
        ("−0.459", "-0.459"),
        ("$x = -0.459$", "-0.459"),
        (r"$$G \le0.47$$", "0.47"),
        (r"$\frac{44}{17}$", "44"),
        ("$2^{0.47}$", "0.47"),
        ("| a |\n|---|\n| 0.47 |", "0.47"),
        ("<details><summary>Why 0.47</summary></details>", "0.47"),
        ("![It peaks at 0.47](https://example.org/a.png)", "0.47"),
        ("`max_depth=3`", "3"),
        ("`33`", "33"),
        ("in chapter 3, 0.47 of them", "0.47"),
        ("in chapter 3, 47 rows", "47"),
    ],
)
def test_refuses_and_names_the_cell_the_number_and_the_mend(check, text, number):
    [problem] = check(code("dict(max_depth=33)", PRINTED), words(text))
    assert problem.startswith("cell 5") and f"shows {number}." in problem
    assert "unmeasured" in problem


@pytest.mark.parametrize("key", ["alt", "slide"])
def test_alt_text_and_headlines_are_prose(check, key):
    assert check(code("x", "0.459", **{key: "It is 0.46"})) == []
    assert "0.47" in check(code("x", "0.459", **{key: "It is 0.47"}))[0]


@pytest.mark.parametrize(
    "html, counts",
    [
        ("<p>0.47</p>", True),
        ("<svg><text>0.47</text></svg>", True),
        ("<script>let a = 0.47</script>", False),
        ("<style>p { opacity: 0.47 }</style>", False),
        ('<p data-value="0.47"></p>', False),
        ("<p hidden>0.47</p>", False),
        ("<template>0.47</template>", False),
    ],
)
def test_only_what_a_reader_sees_is_evidence(check, html, counts):
    output = {"text/html": html, "text/plain": "0.47"}
    assert (check(code("x = 0.47", shown=output), words("0.47")) == []) == counts


def test_a_figures_size_is_no_evidence(check):
    figure = {"image/png": "AAAA", "text/plain": "<Figure size 640x480 with 1 Axes>"}
    assert check(code("x", shown=figure, alt="A line"), words("640 rows"))


def test_evidence_stays_in_its_section_except_for_the_summary(check):
    result = code("x", "0.459")
    assert check(result, words("### Deeper\n\n0.459")) == []
    assert check(result, words("0.459\n\n## Next")) == []
    assert '"Next"' in check(result, words("## Next\n\n0.459"))[0]
    assert check(result, words("## Summary\n\n0.459")) == []
    assert check(result, words("## Summary\n\n0.458"))


def test_declarations_excuse_one_cell_need_a_reason_and_go_stale(check):
    year = words("In 1984", unmeasured={"1984": "a year"})
    assert check(year) == []
    assert check(year, words("Again 1984"))
    assert "Drop it" in check(words("In that year", unmeasured={"1984": "a year"}))[0]
    assert "reason" in check(words("In 1984", unmeasured={"1984": ""}))[0]
    assert "reason" in check(words("In 1984", unmeasured=["1984"]))[0]


def test_any_rounding_passes_and_two_off_in_the_last_place_fails():
    rng = random.Random(0)
    for _ in range(500):
        value, places = rng.uniform(-2000, 2000), rng.randint(1, 5)
        [right] = numerals(f"{value:,.{places}f}")
        [wrong] = numerals(f"{value + 2 * 10**-places:,.{places}f}")
        printed = {Decimal(repr(value))}
        assert borne_out(right, printed) and not borne_out(wrong, printed)


def test_the_command_exits_with_the_verdict(draft, capsys):
    assert prose.main([str(draft(words("No numbers")))]) == 0
    assert prose.main([str(draft(words("0.47")))]) == 1
    assert "draft.ipynb: cell 3" in capsys.readouterr().out
