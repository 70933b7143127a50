"""The workshop on the real runtime, with nothing but what the site serves."""

from playwright.sync_api import expect
from running import SLOW, WORKSHOP, button, run, served, small_site, write  # noqa: F401

# ruff: noqa: F811

GROW = """def grow(rows, targets, impurity=gini):
    question = best_split(rows, targets, impurity)
    if len(set(targets)) == 1 or question is None:
        return leaf_of(targets, impurity)
    said = [question.says_yes(row) for row in rows]
    yes, no = (grow(*side, impurity) for side in zip(split(rows, said), split(targets, said)))
    return Fork(question, yes, no, leaf_of(targets, impurity))
"""
CHECK = 'if not lt.check("workshop-6", grow):\n    grow = from_the_book("grow")'
STATUSES = [
    *("✓ Right.", "○ No answer yet.", "✓ This code has passed the check."),
    *("Edited, not yet run", "Run to update the output"),
]


def expect_only_status(step, expected):
    text = step.evaluate("cell => cell.innerText + cell.nextElementSibling.innerText")
    assert [status for status in STATUSES if status in text] == [expected]


def test_a_student_grows_a_tree_of_their_own(page, served):
    page.goto(f"{served.address}{WORKSHOP}.html")
    cells = page.locator('[data-lt="cell"]')
    step = cells.filter(has_text='"workshop-6", grow')
    for body, says in [
        ("while True: pass", "never finishes"),
        ("return grow(rows, targets)", "calls itself without end"),
        ("return targets[9]", "return targets[9]"),
    ]:
        expect(
            run(step, f"def grow(rows, targets, impurity=gini):\n {body}\n{CHECK}")
        ).to_contain_text(says)
    expect(run(step, GROW.replace("yes, no, leaf", "no, yes, leaf") + CHECK)).to_contain_text(
        "swapped"
    )
    expect(run(step, GROW + CHECK)).to_have_text("✓ Right.")

    button(page, "Run all").click()
    expect(page.locator("article")).to_contain_text("cells ran.", timeout=SLOW)
    drawn = cells.filter(has_text="compare(churn_tree")
    expect(drawn).to_contain_text("CART grows the same tree: 3 questions and 4 leaves.")
    expect(drawn.locator(".lt[data-ready]")).to_contain_text("tenure ≤ 15?")
    assert cells.get_by_role("alert").count() == 0
    assert not [path for path in served.asked if "/mirror/" in path]

    # Exactly one status shows, and it is true of the code on show.
    expect_only_status(step, "✓ Right.")
    write(step, GROW + CHECK + "\npass")
    expect_only_status(step, "Run to update the output")
    write(step, GROW + CHECK)
    page.reload()
    expect_only_status(step, "✓ This code has passed the check.")
    write(step, GROW + CHECK + "\npass")
    expect_only_status(step, "Edited, not yet run")
    button(step, "Reset").click()
    expect_only_status(step, "○ No answer yet.")
