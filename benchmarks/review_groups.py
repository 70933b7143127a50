"""Count the review decisions for a generated class: `python -m benchmarks.review_groups [SEED]`.

Each student draws variable names, imports and idioms independently, and makes each planted mistake
with a fixed probability. Their notebooks are run, and then marked by `lt.mark`.
"""

import json
import random
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from bs4 import BeautifulSoup

import lessontools as lt
from benchmarks.made_up_class import run_notebook
from lessontools.instructor.assignments.review.answers import compute_digest

STUDENT_COUNT = 150
# Each placeholder's alternatives. The first is the solution's.
IDIOMS = {
    "tree_class": ["DecisionTreeClassifier", "sklearn.tree.DecisionTreeClassifier"],
    "test_size": ["test_size=0.25, ", "train_size=0.75, ", ""],
    "explore": ["", "$Xa.head()", "print($Xa.shape, $Xb.shape)", "$ya.value_counts()"],
    "fit": [
        "$tree = $tree_class($depth, random_state=0).fit($fit_rows)",
        "$tree = $tree_class(random_state=0, $depth)\n$tree.fit($fit_rows)",
        "$tree = $tree_class($depth, criterion='gini', random_state=0)\n$tree.fit($fit_rows)",
        "def train(a, b):\n    return $tree_class($depth, random_state=0).fit(a, b)\n"
        "$tree = train($fit_rows)",
    ],
    "score": [
        "$tree.score($score_X, $score_y)",
        "accuracy_score($score_y, $tree.predict($score_X))",
        "($tree.predict($score_X) == $score_y).mean()",
        "np.mean($score_y == $tree.predict($score_X))",
        "round($tree.score($score_X, $score_y), 4)",
    ],
    "matrix": [
        "matrix = confusion_matrix($matrix_arguments)",
        "matrix = sklearn.metrics.confusion_matrix($matrix_arguments)  # rows are true classes",
        "matrix = pd.crosstab($matrix_arguments).values",
    ],
    "top": [
        "top = list(importances.sort_values(ascending=False).index[:3])$top_order",
        "top = importances.sort_values(ascending=False).head(3).index.tolist()$top_order",
        "top = list(importances.nlargest(3).index)$top_order",
        "top = [X.columns[i] for i in np.argsort(-$tree.feature_importances_)[:3]]$top_order",
    ],
    "scores": [
        "scores = [cross_val_score($cv_model, $cv_rows, cv=$folds).mean() for d in range(1, 6)]",
        "scores = []\nfor d in [1, 2, 3, 4, 5]:\n    model = $cv_model\n"
        "    scores.append(np.mean(cross_val_score(model, $cv_rows, cv=$folds)))",
        "by_depth = {}\nfor d in range(1, 6):\n"
        "    by_depth[d] = cross_val_score($cv_model, $cv_rows, cv=$folds).mean()\n"
        "scores = np.array([by_depth[k] for k in by_depth])",
    ],
    "cv_model": ["$tree_class(max_depth=d, random_state=0)"],
    "tree": ["tree", "clf", "dt", "my_tree"],
    "Xa": ["X_train", "Xtr", "train_x"],
    "Xb": ["X_test", "Xte", "test_x"],
    "ya": ["y_train", "ytr"],
    "yb": ["y_test", "yte"],
}
# Each mistake's probability, and for each placeholder the right text and then the wrong ones.
MISTAKES = {
    "no stratify": (0.15, {"stratify": ["stratify=y, ", ""]}),
    "another seed": (0.08, {"seed": ["0", "42", "1", "123"]}),
    "another depth": (0.05, {"depth": ["max_depth=4", "max_depth=3", "max_depth=None"]}),
    "fitted on all rows": (0.05, {"fit_rows": ["$Xa, $ya", "X, y"]}),
    "training accuracy": (0.08, {"score_X": ["$Xb", "$Xa"], "score_y": ["$yb", "$ya"]}),
    "transposed": (
        0.12,
        {"matrix_arguments": ["$yb, $tree.predict($Xb)", "$tree.predict($Xb), $yb"]},
    ),
    "ascending": (0.1, {"top_order": ["", "[::-1]"]}),
    "all rows in CV": (0.15, {"cv_rows": ["$Xa, $ya", "X, y"]}),
    "other folds": (0.1, {"folds": ["5", "10", "KFold(5, shuffle=True, random_state=0)"]}),
}
# A group is mixed if its members differ in these, or in how they split the rows.
RELEVANT_MISTAKES = {
    "accuracy": {"another depth", "fitted on all rows", "training accuracy"},
    "matrix": {"another depth", "fitted on all rows", "transposed"},
    "top three": {"another depth", "fitted on all rows", "ascending"},
    "scores": {"all rows in CV", "other folds"},
}
# After this mistake, the answer no longer depends on the split.
SPLIT_BYPASSES = {"top three": "fitted on all rows", "scores": "all rows in CV"}
CELLS = [
    "import numpy as np\nimport pandas as pd\nimport sklearn.metrics\nimport sklearn.tree\n"
    "from sklearn.datasets import load_breast_cancer\n"
    "from sklearn.metrics import accuracy_score, confusion_matrix\n"
    "from sklearn.model_selection import KFold, cross_val_score, train_test_split\n"
    "from sklearn.tree import DecisionTreeClassifier\nimport lessontools as lt",
    'me = lt.student("$id")\n'
    "X, y = me.sample(*load_breast_cancer(return_X_y=True, as_frame=True), 400)",
    "$Xa, $Xb, $ya, $yb = train_test_split(X, y, $test_size${stratify}random_state=$seed)"
    "\n$explore",
    '$fit\naccuracy = $score\nlt.hand_in("accuracy", accuracy, marks=2)',
    '$matrix\nlt.hand_in("matrix", matrix, marks=2)',
    "importances = pd.Series($tree.feature_importances_, index=X.columns)\n$top\n"
    'lt.hand_in("top three", top, marks=2)',
    '$scores\nlt.hand_in("scores", scores, marks=3)',
]


def generate_notebook(student_id: str, rng: random.Random | None) -> tuple[dict, set[str]]:
    """Return a notebook and its planted mistakes. With no `rng`, return the solution."""
    values = {name: rng.choice(texts) if rng else texts[0] for name, texts in IDIOMS.items()}
    values["id"] = student_id
    mistakes = {name for name, (rate, _) in MISTAKES.items() if rng and rng.random() < rate}
    for name, (_, placeholders) in MISTAKES.items():
        for placeholder, (right, *wrong) in placeholders.items():
            values[placeholder] = rng.choice(wrong) if rng and name in mistakes else right

    def expand_template(text: str) -> str:
        return re.sub(
            r"\$(?:\{(\w+)\}|(\w+))", lambda m: expand_template(values[m[1] or m[2]]), text
        )

    sources = ["pass", *map(expand_template, CELLS)]  # `run_notebook` skips the set-up cell
    cells = [
        {"cell_type": "code", "source": text, "metadata": {}, "outputs": []} for text in sources
    ]
    return {"cells": cells}, mistakes


def main(seed: int, directory: Path) -> None:
    rng, mistakes_by_id = random.Random(seed), {}
    (directory / "submissions").mkdir(parents=True, exist_ok=True)
    (directory / "solution.ipynb").write_text(json.dumps(generate_notebook("s1", None)[0]))
    for number in range(STUDENT_COUNT):
        student_id = f"s{1_000_000 + number}"
        notebook, mistakes_by_id[student_id] = generate_notebook(student_id, rng)
        (directory / f"submissions/{student_id}.ipynb").write_text(
            json.dumps(run_notebook(notebook))
        )
    (directory / "class.csv").write_text("\n".join(["student", *mistakes_by_id]))
    lt.mark(*(directory / name for name in ("solution.ipynb", "submissions", "class.csv", "marks")))
    print_counts(directory, mistakes_by_id)


def print_counts(directory: Path, mistakes_by_id: dict[str, set[str]]) -> None:
    page = BeautifulSoup((directory / "marks/written.html").read_bytes(), "html.parser")
    print("question, answers, undecided, code variants, groups, undecided groups, mixed groups")
    for question in json.loads(page.select("#state")[0].text)["questions"]:
        name, answers, groups = question["name"], question["answers"], defaultdict(list)
        mistakes = {compute_digest(name, id): found for id, found in mistakes_by_id.items()}
        for answer in answers:
            planted, relevant = mistakes[answer["labels"][0]], RELEVANT_MISTAKES[name]
            if SPLIT_BYPASSES.get(name) not in planted:
                relevant = relevant | {"no stratify", "another seed"}
            groups[answer["groupKey"]].append(frozenset(planted & relevant))
        undecided = [answer for answer in answers if answer["automaticPoints"] is None]
        counts = [
            len(answers),
            len(undecided),
            len({(answer["relation"], answer["codeDigests"][-1]) for answer in answers}),
            len(groups),
            len({answer["groupKey"] for answer in undecided}),
            sum(len(set(members)) > 1 for members in groups.values()),
        ]
        print(name, *counts, sep=", ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(int(sys.argv[1]) if sys.argv[1:] else 0, Path(temporary_directory))
