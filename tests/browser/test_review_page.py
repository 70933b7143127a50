"""The review page, used as a marker would use it."""

import base64
import json
from io import BytesIO

import pytest
from PIL import Image

from lessontools.instructor.assignments.class_report import render_class_page
from lessontools.instructor.assignments.feedback import render_feedback_pages
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import (
    ClassResults,
    Grade,
    Notice,
    Question,
    StudentResult,
)
from lessontools.instructor.assignments.review.manual_grading import Review
from lessontools.instructor.assignments.review.review_page import render_review_page
from lessontools.instructor.lms.roster import Student

MARKUP = "</script><img src=x onerror=alert(1)><!--"
QUESTIONS = [
    Question("why", "written", 3, "Say **why**.", {"noise": 1, "scores": 2}, "It fits noise."),
    Question("advice", "written", 10),
    Question("score", "number", 2),
    Question("plot", "figure", 1),
]
SOLUTION = "rows = split(X, stratify=y)\nhand_in('score', f(rows))\nhand_in('plot', draw(rows))"


def encode_image():
    Image.new("RGB", (640, 480), "white").save(buffer := BytesIO(), "png")
    return base64.b64encode(buffer.getvalue()).decode()


def grade_class(directory, student_count=6, suffix=""):
    """Apply the saved decisions and write the pages. Only student 0 has an automatic zero."""
    results, submissions, image = [], {}, encode_image()
    for index in range(student_count):
        written = Grade(None, submitted=f"{index} {MARKUP}{suffix}", code="x" * 200)
        score = Grade(None if index else 0, submitted=f"{index} {MARKUP}", expected="0.5")
        grades = {"why": written, "advice": written, "score": score}
        grades["plot"] = Grade(None, image=image, expected_image=image)
        results.append(StudentResult(Student(f"s10{index}"), grades))
        code = SOLUTION.replace(", stratify=y)", f")  # {MARKUP}").replace("rows", f"rows{index}")
        submissions[f"s10{index}"] = Submission([], {}, code_cells=[code])
    class_results = ClassResults("Trees", QUESTIONS, results, [])
    review = Review(class_results, submissions, [SOLUTION], directory)
    review.apply_decisions()
    write_pages(review, directory)
    return review


def write_pages(review, directory):
    pages = render_feedback_pages(review.results) | {
        "class.html": render_class_page(review.results),
        "written.html": render_review_page(review),
    }
    for name, html in pages.items():
        (directory / name).write_text(html, "utf-8")


def list_grades(review, question="why"):
    return [result.grades[question] for result in review.results.results]


def list_points(review, question="why"):
    return [grade.points for grade in list_grades(review, question)]


def sign_in(page, directory, marker, fragment=""):
    page.goto((directory / "written.html").as_uri() + fragment)
    page.keyboard.type(f"{marker}\n")


def get_student_index(page):
    return int(page.inner_text("#submitted").split()[0])


def save_file(page, directory):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my marks").click()
    download.value.save_as(path := directory / "written" / download.value.suggested_filename)
    return path


def load_file(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a file").click()
    chooser.value.set_files(path)


def test_keys_and_clicks_become_marks(page, tmp_path):
    grade_class(tmp_path)
    sign_in(page, tmp_path, "Ana")
    assert MARKUP in page.inner_text("#submitted")
    expected = [None] * 6
    for keys, points in [("2cGood, 1 slip", 2), ("f", 3), ("0", 0), ("11", None), ("12m1,5", 1.5)]:
        expected[get_student_index(page)] = points
        page.keyboard.type(keys)
        assert page.locator("#rubric :checked").count() == {2: 1, 3: 2}.get(points, 0)
        page.keyboard.press("Enter")
    expected[last_index := get_student_index(page)] = 1
    page.get_by_text("noise", exact=True).click()
    page.get_by_role("button", name="advice").click()
    first_index = get_student_index(page)
    page.keyboard.type("11\n")
    assert get_student_index(page) == first_index
    assert page.get_attribute("#points", "aria-invalid") == "true"
    page.keyboard.press("Backspace")
    page.keyboard.type("0\n")
    assert "not yet saved" in page.inner_text("#status")
    save_file(page, tmp_path)
    assert "not yet saved" not in page.inner_text("#status")
    review = grade_class(tmp_path)
    assert (list_points(review), review.results.notices) == (expected, [])
    assert list_points(review, "advice")[first_index] == 10
    assert list_grades(review)[expected.index(2)].comment == "Good, 1 slip"
    assert list_grades(review)[last_index].criteria_met == ("noise",)


def test_group_decision_spares_a_removed_and_a_late_answer(page, tmp_path):
    grade_class(tmp_path)
    sign_in(page, tmp_path, "Ana", "#question=score")
    assert page.locator("#members li").count() == 5  # the undecided group is first
    assert "stratify" in page.inner_text("#first-divergence")
    assert MARKUP in page.inner_text("#code mark")
    assert page.inner_text("#affected-questions") == "plot"
    removed_index = get_student_index(page)
    page.keyboard.type("x1")
    page.keyboard.press("Tab")
    page.keyboard.type("Stratify.")
    save_file(page, tmp_path)
    expected = [0, *(None if index == removed_index else 1 for index in range(1, 6)), None]
    review = grade_class(tmp_path, student_count=7)
    assert list_points(review, "score") == expected
    assert list_grades(review, "score")[expected.index(1)].comment == "Stratify."
    page.reload()
    for _ in range(2):
        page.keyboard.type("u")
        if get_student_index(page) == 6:
            page.get_by_role("button", name="Also give 1").click()
            break
    save_file(page, tmp_path)
    assert list_points(grade_class(tmp_path, student_count=7), "score") == [*expected[:-1], 1]


def test_accept_for_all_keeps_decisions_and_can_be_undone(page, tmp_path):
    grade_class(tmp_path)
    sign_in(page, tmp_path, "Ana", "#question=score")
    page.keyboard.type("xxxx")
    decided_index = get_student_index(page)
    page.keyboard.type("1")
    page.get_by_text("Accept for all").click()
    page.get_by_label("Reason").press_sequentially("Unclear")
    for name in ["Give full marks to 5", "Undo", "Give full marks to 5"]:
        page.get_by_role("button", name=name).click()
    save_file(page, tmp_path)
    grades = list_grades(grade_class(tmp_path), "score")
    expected = [(1, "") if index == decided_index else (2, "Unclear") for index in range(6)]
    assert [(grade.points, grade.comment) for grade in grades] == expected


def test_work_survives_reload_back_and_a_second_tab(page, tmp_path):
    grade_class(tmp_path)
    sign_in(page, tmp_path, "Ana")
    page.keyboard.type("f\n2cHalf a thou")
    page.reload()
    page.goto("about:blank")
    page.go_back()
    assert page.inner_text("#position") == "Answer 2 of 6"
    assert (page.input_value("#points"), page.input_value("#comment")) == ("2", "Half a thou")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    other_tab.keyboard.type("\n1")
    page.get_by_role("button", name="why 3/6").wait_for()
    save_file(page, tmp_path)
    assert sorted(filter(None, list_points(grade_class(tmp_path, student_count=8)))) == [1, 2, 3]


def test_two_shares_cover_the_class_once(open_page, tmp_path):
    grade_class(tmp_path, student_count=9)
    for marker, share, key in [("Ana", "1 of 2", "1"), ("Ben", "2 of 2", "2")]:
        with open_page() as page:
            sign_in(page, tmp_path, marker)
            page.get_by_label("My share").select_option(label=share)
            page.keyboard.type(f"{key}\n" * page.locator("#group-index button").count())
            assert "in your share is marked" in page.inner_text("#status")
            save_file(page, tmp_path)
    review = grade_class(tmp_path, student_count=9)
    assert (set(list_points(review)), review.results.notices) == ({1, 2}, [])


def test_disagreement_is_settled_and_changed_answer_is_marked_again(open_page, tmp_path):
    grade_class(tmp_path, student_count=1)
    for marker, key in [("Ana", "1"), ("Ben", "2")]:
        with open_page() as page:
            sign_in(page, tmp_path, marker)
            page.keyboard.type(key)
            save_file(page, tmp_path)
    assert list_points(grade_class(tmp_path, student_count=1)) == [None]
    with open_page() as page:
        sign_in(page, tmp_path, "Cy")
        page.get_by_role("button", name="Settle on 2").click()
        save_file(page, tmp_path)
        review = grade_class(tmp_path, student_count=1)
        assert (list_points(review), review.results.notices) == ([2], [])
        assert list_points(grade_class(tmp_path, student_count=1, suffix=" More.")) == [None]
        page.reload()
        assert "Mark it again" in page.inner_text("#other-decisions")
        assert page.input_value("#points") == ""


def test_version_1_file_loads_and_an_invalid_one_is_refused(open_page, tmp_path):
    grade_class(tmp_path)
    with open_page() as page:
        sign_in(page, tmp_path, "Ana")
        page.keyboard.type("2")
        path = save_file(page, tmp_path)
    document = json.loads(path.read_text()) | {"version": 1}
    del document["private"], document["marks"][0]["code"], document["marks"][0]["automatic"]
    path.write_text(json.dumps(document))
    with open_page() as page:
        sign_in(page, tmp_path, "ana")
        for text, cause in [("{", "damaged"), (path.read_text().replace("Trees", "X"), "is for")]:
            (tmp_path / "invalid.json").write_text(text)
            load_file(page, tmp_path / "invalid.json")
            page.get_by_role("alert").get_by_text(cause).wait_for()
            assert page.input_value("#points") == ""
        load_file(page, path)
        page.get_by_text("Loaded 1 of Ana's marks").wait_for()
        assert page.get_by_label("scores").is_checked()
        page.keyboard.type("1")
        save_file(page, tmp_path)
    assert list(filter(None, list_points(grade_class(tmp_path)))) == [3]


def test_saving_works_without_browser_storage(page, tmp_path):
    grade_class(tmp_path, student_count=1)
    page.add_init_script("Storage.prototype.setItem = () => { throw Error('full') }")
    sign_in(page, tmp_path, "Ana")
    page.keyboard.type("f")
    assert "will not keep your work" in page.inner_text("#status")
    save_file(page, tmp_path)
    assert list_points(grade_class(tmp_path, student_count=1)) == [3]


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_pages_fit_a_phone_and_are_accessible(open_page, axe, tmp_path, color_scheme):
    review = grade_class(tmp_path)
    review.results.notices.append(Notice("x" * 200, "corrupt", "Ask again."))
    grade = Grade(1, "No.", "a mistake", "y" * 200, criteria_met=("noise",), decided_by="reviewer")
    review.results.results[0].grades["why"] = grade
    write_pages(review, tmp_path)
    with open_page(color_scheme=color_scheme, viewport={"width": 320, "height": 640}) as page:
        sign_in(page, tmp_path, "Ana")
        for view in ["why", "score", "plot", "class.html", "s100.html"]:
            if view.endswith(".html"):
                page.goto((tmp_path / view).as_uri())
            else:
                page.locator("#questions").get_by_role("button", name=view).click()
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            assert axe(page) == []
