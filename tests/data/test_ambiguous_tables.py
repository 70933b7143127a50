"""Tables and arguments that must give the right result, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import lessontools as lt
from lessontools.data.loading import read_table

READINGS = np.linspace(0.5, 5.4, 50).round(1).tolist()


def load_text(directory, text, target, file_encoding="utf-8", **overrides):
    (directory / "table.csv").write_bytes(text.encode(file_encoding))
    return read_table(directory / "table.csv", target, **overrides)


def get_notes(loaded, topic):
    return [note.text for note in loaded.report.notes if note.topic == topic]


@pytest.mark.parametrize(
    ("last_row", "row_count"),
    [("Total,1.47,6,yes", 5), ("Sum,1.5,9,no", 5), ("Total,,,yes", 5), ("Total,5.9,21,yes", 4)],
)
def test_a_row_labelled_total_is_dropped_only_if_it_is_the_sum(tmp_path, last_row, row_count):
    rows = "Esso,1.45,4,no\nShell,1.52,8,yes\nBP,1.49,6,no\nJet,1.44,3,yes\n"
    loaded = load_text(tmp_path, f"brand,price,pumps,shop\n{rows}{last_row}\n", "shop")
    assert len(loaded.y) == row_count
    assert bool(get_notes(loaded, "possible total")) == (row_count == 5)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (READINGS + [-200] * 3, "-200"),
        (READINGS + [888.8] * 2, "888.8"),
        (READINGS + [-999, -999, -888, -888, 777, 777], "-999, -888, 777"),
        (READINGS + [-9, -8, -8, -7, -7], "-9, -8, -7"),
        ([*range(650, 2040, 7), -200, -200], "-200"),
        ([*range(-10, 40), -200, -200], "-200"),
        (READINGS + [-200], None),
        ([*range(500, 520), *[0] * 30], None),
        ([*range(15_000, 500_000, 5_000), *[500_001] * 20], None),
        ([*range(-3, 20)] * 2, None),
        ([1, 2, 4, 8, 16, 32, 64] * 3, None),
    ],
)
def test_a_repeated_isolated_value_is_named_as_a_missing_value_code(values, expected):
    table = pd.DataFrame({"x": values, "y": np.resize(["a", "b"], len(values))})
    notes = get_notes(read_table(table, "y"), "gap code")
    assert [note.partition("gaps=")[2] for note in notes] == [f"[{expected}]."] * bool(expected)


@pytest.mark.parametrize("name", ["housing", "spambase", "penguins", "breast_cancer"])
def test_bundled_tables_have_no_missing_value_code(name):
    assert get_notes(read_table(name), "gap code") == []


def test_a_lesson_stops_until_a_code_in_its_target_is_settled(tmp_path):
    table = pd.DataFrame({"hour": np.arange(56) % 24, "co": READINGS + [-200] * 6})
    table.to_csv(tmp_path / "air.csv", index=False)
    arguments = tmp_path / "air.csv", "co", tmp_path / "air.ipynb"
    with pytest.raises(ValueError, match=r"gaps=\[-200\].*kinds=\{'co': 'number'\}"):
        lt.lesson(*arguments)
    assert not (tmp_path / "air.ipynb").exists()
    assert lt.lesson(*arguments, gaps=[-200]).report.rows == 50
    assert lt.lesson(*arguments, overwrite=True, kinds={"co": "number"}).report.rows == 56


HEADER = ["bill", "plan", "churn"]
ROWS = [[20.5 + 3 * n, "ab"[n % 2], ["no", "yes"][n % 3 == 0]] for n in range(24)]


def format_csv(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("file_format", [",", ";", "xlsx"])
@pytest.mark.parametrize("target", ["churn", "bill"])
@pytest.mark.parametrize(
    "between",
    [
        [HEADER],
        [["South"], HEADER],
        [["Source: tills"], [], ["South", "", ""], [], ["BILL", " Plan", "Churn"]],
    ],
)
def test_blocks_under_a_repeated_header_are_joined(tmp_path, file_format, target, between):
    rows = [["North"], HEADER, *ROWS[:12], *between, *ROWS[12:]]
    if file_format == "xlsx":
        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(tmp_path / "table.xlsx")
        loaded = read_table(tmp_path / "table.xlsx", target)
    else:
        loaded = load_text(tmp_path, format_csv(rows, file_format), target)
    expected = load_text(tmp_path, format_csv([HEADER, *ROWS]), target)
    pd.testing.assert_frame_equal(loaded.X, expected.X)
    pd.testing.assert_series_equal(loaded.y, expected.y)
    assert len(get_notes(loaded, "repeated header")) == 1


def test_a_header_repeated_in_another_order_is_refused(tmp_path):
    rows = [HEADER, *ROWS[:12], HEADER[::-1], *(row[::-1] for row in ROWS[12:])]
    with pytest.raises(ValueError, match="Row 14 .* another order"):
        load_text(tmp_path, format_csv(rows), "churn")


@pytest.mark.parametrize("assumed", [None, "latin-1"])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [("gbk", ["年龄", "结果"]), ("cp1251", ["возраст", "итог"]), ("shift_jis", ["年齢", "結果"])],
)
def test_a_wrong_encoding_is_named_as_the_cause(tmp_path, encoding, names, assumed):
    text = format_csv([names, [30, "a"], [41, "b"], [52, "a"]])
    with pytest.raises(ValueError, match="encoding="):
        load_text(tmp_path, text, names[1], encoding, encoding=assumed)
    assert len(load_text(tmp_path, text, names[1], encoding, encoding=encoding).y) == 3


@pytest.mark.parametrize("function", [lt.explain, lt.split_table])
@pytest.mark.parametrize("categorical", ["multiway", "equality"])
def test_a_categorical_option_on_a_numeric_feature_is_refused(function, categorical):
    X, y = pd.DataFrame({"A": [1, 2, 3], "B": list("ppq")}), list("xyx")
    with pytest.raises(ValueError, match=r"X\['A'\].astype\('category'\)"):
        function(X, y, "A", criterion="entropy", categorical=categorical)


@pytest.mark.parametrize("ordered", [False, True])
def test_numbers_marked_as_categories_get_a_multiway_split(ordered):
    X = pd.DataFrame({"A": pd.Categorical([1, 2, 3], ordered=ordered)})
    explanation = lt.explain(X, list("xyx"), "A", criterion="entropy", categorical="multiway")
    assert explanation.gain == pytest.approx(0.9183, abs=5e-5)


def test_four_different_integers_are_a_regression_target():
    table = lt.split_table(pd.DataFrame({"x": [1, 2, 3, 4]}), [4, 6, 9, 13])
    assert table["weighted"].tolist() == pytest.approx([37 / 6, 2.5, 19 / 6])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 12), min_size=2, max_size=30).filter(lambda y: len(set(y)) > 1))
def test_split_table_and_load_infer_the_same_task(y):
    X = pd.DataFrame({"x": np.arange(len(y)) / 2})
    inferred = read_table(X.assign(y=y), "y")
    assert ("left_mean" in lt.split_table(X, y)) == (inferred.report.task == "quantity")
    assert "left_counts" in lt.split_table(*read_table(X.assign(y=y), "y", task="classes")[:2])
