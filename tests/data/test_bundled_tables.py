import gzip
import hashlib
import subprocess
import sys

import pandas as pd
import pytest

import lessontools as lt
from lessontools.data import bundled
from lessontools.data.loading import read_table

# The long ones were taken before bundling; the short ones pin what the book was written on.
FINGERPRINTS = {
    "spambase": "806f23c5fd0eafa2f1d0a4368ab5a950415552235837510ee80a8694195bd080",
    "penguins": "01f4feede6e1fc82d9a09602621f1b4a6d835e28ba22a87b0f1cc8c20e3542c3",
    "car": "372ef4bafaae404d3c9f3bd472f63bad9df47dcd691d634a4eb8baf899ec7225",
    "housing": "e5f57862fba90bef953d9761de515afb74e926ca35718fcce3a34d5c29e17bb4",
    "adult": "4958ee395bec4005f2ce2d60cd7b9e504df083eebcf63dd2d0a79ee6d320a857",
    "afternoons": "cda1a053dfcebdf2",
    "churn": "e9015e7f0767b845",
    "flats": "eac5c26d10fe3619",
    "tickets": "e48c0b5e4409de61",
    "replies": "3347160295385fe3",
    "messages": "a34fc39fbf98cd1c",
    "moons": "327d0337ed851f6a",
    "xor": "cb9d500ad49e3566",
    "diagonal": "15c984d24f38f461",
    "wave": "5bb86eeeed1cbd9c",
    "iris": "3a611cecb6077e89",
    "breast_cancer": "905c5a0420f531fa",
}


def fingerprint(table):
    def spelt(cell):
        return "" if pd.isna(cell) else cell if isinstance(cell, str) else format(cell, ".10g")

    columns = [list(map(spelt, column.tolist())) for _, column in table.items()]
    text = "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True))
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("name", bundled.TABLES)
def test_a_table_has_its_fingerprint(name):
    table, _ = bundled.bundled_table(name)
    if name == "spambase":
        table["class"] = table["class"].map({"ham": 0, "spam": 1})
    assert fingerprint(table).startswith(FINGERPRINTS[name])


def test_one_changed_datum_changes_the_fingerprint(tmp_path):
    text = gzip.decompress((bundled.FOLDER / "penguins.csv.gz").read_bytes()).decode()
    copy = tmp_path / "penguins.csv"
    for changed, same in [(text, True), (text.replace("39.1", "39.2", 1), False)]:
        copy.write_text(changed)
        assert (fingerprint(pd.read_csv(copy)) == FINGERPRINTS["penguins"]) is same


@pytest.mark.parametrize("name", bundled.TABLES)
def test_a_table_comes_through_a_file_and_a_report_unchanged(name, tmp_path, capsys):
    X, y = lt.load(name)
    assert capsys.readouterr().out == ""
    assert (y.dtype.kind == "f") == (name in ("flats", "messages", "wave", "housing"))
    pd.testing.assert_frame_equal(read_table(name).X, X)
    X.join(y).to_csv(tmp_path / "copy.csv", index=False)
    again = read_table(tmp_path / "copy.csv", y.name)
    pd.testing.assert_frame_equal(again.X, X.reset_index(drop=True))
    pd.testing.assert_series_equal(again.y, y.reset_index(drop=True))
    assert "give-away" not in [note.topic for note in again.report.warnings]


def test_row_labels_are_the_index():
    assert "".join(lt.load("churn")[0].index) == "ABCDEFGHIJKL"
    assert lt.load("tickets")[1].index.tolist() == list(range(1, 17))
    assert lt.load("afternoons")[0].columns.tolist() == ["rain", "temp", "wind"]


def test_another_column_can_be_the_target():
    X, y = lt.load("penguins", target="sex", quiet=True)
    assert (len(y), "species" in X) == (333, True)


def test_every_table_is_credited():
    credits = bundled.credits()
    assert set(credits.index) == set(bundled.TABLES)
    assert (credits[["description", "credit", "licence"]] != "").all(axis=None)


def test_an_unknown_name_gets_the_near_match_and_the_list():
    with pytest.raises(ValueError, match="Did you mean 'penguins'.*afternoons, churn"):
        lt.load("Pengiuns")


def test_loading_does_not_wait_for_scikit_learn():
    code = "import sys, lessontools as lt; lt.load('car'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
