"""Growing, tracing, pruning, forests and the playground, used as a student would use them."""

import numpy as np
import pandas as pd
import pytest
from hosts import evaluate
from playwright.sync_api import expect
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from test_interactives import (
    CHURN,
    COLUMN,
    LABEL,
    ODD_NAMES,
    PHONE,
    PRICE,
    each_stop,
    near,
    press,
    stat,
)

import lessontools as lt

BOOSTER = "from sklearn.ensemble import GradientBoostingRegressor as Booster\n"
CALLS = {
    "grow_by_hand": "lt.grow_by_hand(X, y)",
    "trace_slider": "lt.trace_slider(lt.CARTClassifier().fit(X, y), X, y)",
    "prune_slider": "lt.prune_slider(X, y)",
    "forest_slider": "lt.forest_slider(X, y, n_trees=6)",
    "playground": "lt.playground(X, y)",
}
OTHERS = [
    BOOSTER + "lt.forest_slider(*lt.load('flats'), Booster(learning_rate=0.5), n_trees=4)",
    "lt.forest_slider(*lt.load('afternoons'), n_trees=3)",
    "lt.grow_by_hand(*lt.load('afternoons'))",
    "X, y = lt.load('tickets')\nlt.trace_slider(lt.C45Classifier().fit(X, y), X, y)",
]


@pytest.fixture(scope="module")
def every_kind():
    return [evaluate(CHURN + call) for call in [*CALLS.values(), *OTHERS]]


def split(root, *questions):
    for question in questions:
        press(root, question)
        press(root, "Split")


def verdict(root):
    press(root, "Compare with CART")
    return root.locator("[data-verdict]")


# grow_by_hand


def test_a_worse_question_is_scored_and_its_cost_named_and_undo_takes_it_back(embed):
    root = embed(CHURN + CALLS["grow_by_hand"])
    table = lt.split_table(*lt.load("churn")).set_index("question")
    for question in ["bill <= 105", "tenure <= 4"]:
        press(root, question.replace("<=", "≤"))
        for name in ("weighted", "gain"):
            assert float(stat(root, name)) == near(table.loc[question, name])
    press(root, "Split")
    expect(verdict(root)).to_contain_text("at the root. You asked tenure ≤ 4")
    assert float(stat(root, "cost")) == near(table["gain"].max() - table.loc["tenure <= 4", "gain"])
    mine = root.locator("[data-totals=mine]")
    assert float(stat(mine, "weighted Gini")) == near(table.loc["tenure <= 4", "weighted"])
    assert root.locator("[data-node].lt-marked").count() == 2

    press(root, "Undo")
    split(root, "bill ≤ 82.5", "tenure ≤ 15")
    expect(verdict(root)).to_contain_text("You stopped, and CART asks bill ≤ 120")
    assert stat(mine, "rows right") == "11 of 12"
    press(root, "Keep growing")
    split(root, "bill ≤ 120")
    expect(verdict(root)).to_contain_text("You grew CART's tree.")
    assert root.locator("[data-victory]").count() == 0


def test_a_shallower_tree_is_told_that_it_beats_cart_where_a_phone_can_see_it(alone):
    root = alone(lt.grow_by_hand(*lt.load("churn")), **PHONE)
    split(root, "tenure ≤ 12.5", "bill ≤ 77.5", "bill ≤ 120")
    told = verdict(root)
    expect(told).to_contain_text("beats CART's depth")
    expect(told).to_contain_text("its longest path has 2 questions and CART's has 3")
    expect(told).to_be_in_viewport(ratio=0.99)


def test_known_fault_either_of_two_tied_questions_counts_as_right(alone):
    game = lt.grow_by_hand({"a": [1, 2, 3, 4], "b": [10, 20, 30, 40]}, [0, 0, 1, 1])
    one, two = alone(game, game).all()
    split(one, "a ≤ 2.5")
    split(two, "b ≤ 25")
    expect(verdict(one)).to_have_attribute("data-verdict", "same")
    expect(verdict(two)).to_contain_text("your b ≤ 25 ties with CART's a ≤ 2.5")


def test_a_tree_can_be_grown_by_keyboard_alone(alone):
    root = alone(lt.grow_by_hand(*lt.load("messages")))
    keys = root.page.keyboard
    for key in ["Tab"] * 3 + ["Enter"] + ["Tab"] * 4 + ["Enter"]:
        keys.press(key)
    assert stat(root, "leaves") == "2" and float(stat(root, "weighted variance")) == near(10 / 9, 3)
    root.locator(".lt-tree").press("ArrowRight")
    expect(root).to_contain_text("The rows where messages > 4.5")


def test_a_larger_table_is_grown_through_ipywidgets(lab):
    X, y = lt.load("iris")
    table = lt.split_table(X, y)
    lines = table[table["feature"] == X.columns[2]].reset_index()
    outputs = lab.run("lt.grow_by_hand(*lt.load('iris'))")
    gain, middle = outputs.locator("[data-stat=gain]"), (len(lines) - 1) // 2
    outputs.get_by_role("combobox", name="Column").select_option(label=X.columns[2])
    expect(gain).to_have_text(f"{lines['gain'][middle]:.4f}", timeout=60_000)
    outputs.get_by_role("slider").press("ArrowRight")
    expect(gain).to_have_text(f"{lines['gain'][middle + 1]:.4f}", timeout=60_000)
    press(outputs, "Split")
    expect(outputs.locator("[data-stat=leaves]")).to_have_text("2", timeout=60_000)
    press(outputs, "Compare with CART")
    assert float(stat(outputs, "cost")) == near(table["gain"].max() - lines["gain"][middle + 1])


# The sliders


def test_each_node_shows_the_traces_candidates(embed):
    root = embed("X, y = lt.load('tickets')\nlt.trace_slider(lt.ID3Classifier().fit(X, y), X, y)")
    X, y = lt.load("tickets")
    model = lt.ID3Classifier().fit(X, y)
    nodes = [frame for _, frame in lt.trace(model, X, y).groupby("node")]
    for frame, _ in zip(nodes, each_stop(root.get_by_role("slider")), strict=False):
        names = root.locator(".lt-candidate-name").all_inner_texts()
        gains = map(float, root.locator("[data-amount=merit]").all_inner_texts())
        wanted = {line.question: near(line.gain) for line in frame.itertuples()}
        assert dict(zip(names, gains, strict=True)) == wanted
        chosen = root.locator("[data-chosen] .lt-candidate-name").inner_text()
        assert [chosen] == frame.loc[frame["chosen"], "question"].tolist()
    assert root.locator("[data-node]").count() == model.tree_.node_count


def test_a_tie_and_the_guard_are_put_in_words(alone):
    X, y = lt.load("iris")
    tie = lt.trace_slider(lt.CARTClassifier().fit(X, y), X, y)
    # Three rare rows give a lopsided question the highest ratio, but little gain.
    X = {"broad": list("aaaabbbbccccdddd"), "rare": list("uuuvvvvvvvvvvvvv")}
    y = list("ppppppqqqqqpqqqq")
    X = pd.DataFrame(X)
    guard = lt.trace_slider(lt.C45Classifier(prune=False).fit(X, y), X, y)
    one, two = alone(tie, guard).all()
    expect(one.get_by_role("status")).to_contain_text("It ties with petal width (cm) ≤ 0.8")
    expect(two.get_by_role("status")).to_contain_text("rare has a higher ratio")
    gains = lt.split_table(X, y, criterion="entropy", categorical="multiway")["gain"]
    assert float(stat(two, "average gain")) == near(gains.mean())


def test_each_round_of_pruning_shows_the_pruning_tables_alphas(embed):
    root = embed("lt.prune_slider(*lt.load('replies'))")
    X, y = lt.load("replies")
    rounds = [
        table for _, table in lt.pruning_table(lt.CARTClassifier().fit(X, y)).groupby("round")
    ]
    for table, _ in zip(rounds, each_stop(root.get_by_role("slider")), strict=False):
        badges = [float(text[2:]) for text in root.locator(".lt-badge").all_text_contents()]
        assert sorted(badges) == [near(alpha) for alpha in sorted(table["alpha"])]
        marked = root.locator("[data-node].lt-marked").get_attribute("data-node")
        assert [int(marked)] == table.loc[table["weakest"], "node"].tolist()
        assert int(stat(root, "leaves")) == table["tree_leaves"].iloc[0]
    press(root, "Best score")
    scores = lt.prune_slider(X, y).state["validation"]
    assert stat(root, "validation accuracy") == max(scores)


def test_a_pencil_finds_the_tree_that_the_one_se_button_does(alone):
    X, y = lt.load("spambase")
    root = alone(lt.prune_slider(X[::4], y[::4]))
    bar = float(stat(root, "best score")) - float(stat(root, "its standard error"))
    bar = round(bar, len(stat(root, "validation accuracy").partition(".")[2]))
    assert float(stat(root, "bar")) == bar
    reaching = [
        int(stat(root, "leaves"))  # the root alone is far below the bar
        for _ in each_stop(root.get_by_role("slider"))
        if float(stat(root, "validation accuracy")) >= bar - 1e-12
    ]
    press(root, "One-SE rule")
    assert int(stat(root, "leaves")) == min(reaching)
    assert root.locator("[data-band]").last.bounding_box()["height"] > 10


def test_each_tree_shows_its_rows_and_the_out_of_bag_error_so_far(embed):
    root = embed(CHURN + CALLS["forest_slider"])
    X, y = lt.load("churn")
    forest = RandomForestClassifier(6, random_state=0).fit(X, y)
    votes, pictures = np.zeros((12, 2)), set()
    for at, tree in enumerate(forest.estimators_):
        root.get_by_role("slider").fill(str(at + 1))
        draws = np.bincount(forest.estimators_samples_[at], minlength=12)
        votes[draws == 0] += tree.predict_proba(X.to_numpy())[draws == 0]
        chips = root.locator(".lt-chip b").all_inner_texts()
        assert chips == [f"×{n}" if n else "out" for n in draws]
        wrong = (forest.classes_[votes.argmax(axis=1)] != y)[votes.any(axis=1)]
        assert float(stat(root, "out-of-bag error")) == near(wrong.mean(), 3)
        pictures.add(root.locator("canvas").last.evaluate("(canvas) => canvas.toDataURL()"))
    assert len(pictures) == 6


def test_the_colour_under_each_point_is_the_forests_prediction(alone):
    X, y = lt.load("churn")
    forest = RandomForestClassifier(9, random_state=0).fit(X, y)
    slider = lt.forest_slider(X, y, forest)
    root = alone(slider)
    root.get_by_role("slider").press("End")
    across, up = (
        ((X[axis["label"]] - axis["min"]) / (axis["max"] - axis["min"])).tolist()
        for axis in map(slider.state["scatter"].get, "xy")
    )
    is_orange = """(canvas, [across, up]) => across.map((x, i) => {
        const at = [x * canvas.width, (1 - up[i]) * canvas.height].map(Math.floor);
        const [red, , blue] = canvas.getContext("2d").getImageData(...at, 1, 1).data;
        return red > blue;
    })"""
    seen = root.locator("canvas").last.evaluate(is_orange, [across, up])
    assert seen == (forest.predict(X) == "yes").tolist()


def test_each_round_of_boosting_shows_its_residuals(embed):
    root = embed(OTHERS[0])
    X, y = lt.load("flats")
    model = GradientBoostingRegressor(learning_rate=0.5, n_estimators=4, random_state=0).fit(X, y)
    stages = [y.mean(), *model.staged_predict(X)]
    for stage, _ in zip(stages, each_stop(root.get_by_role("slider")), strict=True):
        cells = root.locator("tbody tr").last.inner_text().split()[1:]
        assert list(map(float, cells)) == [near(each, 3) for each in y - stage]


# playground


def test_the_playground_shows_its_first_state_in_every_host(embed):
    root = embed(CHURN + CALLS["playground"])
    model = lt.CARTClassifier(max_depth=3).fit(*lt.load("churn"))
    assert int(stat(root, "leaves")) == root.locator("[data-box]").count() == model.get_n_leaves()


def test_the_playground_refits_as_its_controls_move(lab):
    X, y = lt.load("iris")
    outputs = lab.run("lt.playground(*lt.load('iris'))")
    code = outputs.locator("[data-code]")
    for name in X.columns[2:]:
        outputs.get_by_role("checkbox", name=name).uncheck()
    outputs.get_by_role("slider").first.press("ArrowRight")
    for algorithm, model in [("CART", lt.CARTClassifier), ("C4.5", lt.C45Classifier)]:
        outputs.get_by_role("combobox", name="algorithm").select_option(label=algorithm)
        expect(code).to_have_text(f"lt.{model.__name__}(max_depth=4)", timeout=60_000)
        fitted = model(max_depth=4).fit(X.iloc[:, :2], y)
        assert int(stat(outputs, "leaves")) == fitted.get_n_leaves()
        assert float(stat(outputs, "training accuracy")) == near(fitted.score(X.iloc[:, :2], y), 3)
    expect(outputs).not_to_contain_text("Run its cell")

    outputs = lab.run(ODD_NAMES + CALLS["playground"])
    outputs.get_by_role("listbox").select_option(label=COLUMN)
    expect(outputs.locator(".lt-live")).not_to_contain_text(PRICE, timeout=60_000)


# What they all owe


@pytest.mark.parametrize("name", CALLS)
def test_names_stay_text(embed, name):
    root = embed(ODD_NAMES + CALLS[name])
    for text in (COLUMN, PRICE, LABEL):
        expect(root.locator(".lt-live").first).to_contain_text(text)
    assert (
        root.page.locator("[data-lt], .jupyter-widgets").locator("img, mjx-container").count() == 0
    )


@pytest.mark.parametrize("shade", ["light", "dark"])
def test_on_a_phone_they_fit_answer_to_touch_and_pass_axe(alone, every_kind, axe, shade):
    roots = alone(*every_kind, every_kind[0], color_scheme=shade, **PHONE)
    for name in ("bill ≤ 105", "Split", "Compare with CART"):
        roots.first.get_by_role("button", name=name, exact=True).tap()
    roots.last.get_by_role("button", name="bill ≤ 82.5").tap()
    assert (stat(roots.first, "cost"), stat(roots.last, "gain")) == ("0.0381", "0.2480")
    for step in roots.locator("[aria-label$=': next']").all():
        step.tap()
    assert roots.page.evaluate("document.documentElement.scrollWidth") <= 375
    assert axe(roots.page) == []


def test_every_slider_changes_a_picture_and_print_keeps_them(alone, every_kind, dead_sliders):
    roots = alone(*every_kind)
    assert dead_sliders(roots.page) == []
    roots.page.emulate_media(media="print")
    for root in roots.all():
        expect(root.locator(":is(.lt-tree, .lt-chart) > svg").first).to_be_visible()
    assert roots.locator("input:visible").count() == 0


def test_without_scripts_each_still_gives_its_numbers(alone, every_kind):
    roots = alone(*every_kind[:5], java_script_enabled=False)
    wanted = ["0.4861", "bill ≤ 82.5", "0.1111", "out-of-bag error", "leaves 4"]
    for root, text in zip(roots.all(), wanted, strict=True):
        assert text in root.inner_text()
