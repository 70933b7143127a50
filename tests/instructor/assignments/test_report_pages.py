"""The feedback pages and the class page."""

import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from lessontools.instructor.assignments.class_report import render_class_page
from lessontools.instructor.assignments.feedback import render_feedback_pages
from lessontools.instructor.assignments.results import (
    ClassResults,
    Grade,
    Notice,
    Question,
    StudentResult,
)
from lessontools.instructor.lms.roster import Student
from lessontools.instructor.private_marker import find_marker

TAG = "<img src=x onerror=alert(1)>"
GAIN = Question("gain", "number", 2, f"Find the **gain**. {TAG} ![a](/a.png)")
WHY = Question("why", "written", 3, "Why?", {"the cause": 1, "the evidence": 2}, "A secret answer.")


def create_results():
    def create_result(id, gain_points, why_points, mistake=None):
        gain = Grade(gain_points, f"For {id}.", mistake, f"0.{id}", expected="secret")
        grades = {"gain": gain, "why": Grade(why_points, submitted=TAG, comment=TAG)}
        return StudentResult(Student(id, f"Name{id}"), grades)

    results = [
        create_result("11", 2, 3),
        create_result("22", 0, 1.5, "no weights"),
        create_result("33", 1, None, "no weights"),
        create_result("44", 0, 0),
        StudentResult(Student("55", TAG)),
    ]
    notices = [Notice("55", "missing", "A secret note."), Notice(TAG, "corrupt", "Again \ud83d.")]
    return ClassResults("Trees", [GAIN, WHY], results, notices)


def render_feedback(question, grade, release_answers=False, **result_fields):
    result = StudentResult(Student("s1"), {question.name: grade}, **result_fields)
    results = ClassResults("Trees", [question], [result], [])
    return render_feedback_pages(results, release_answers)["s1.html"]


def extract_texts(html, selector):
    elements = BeautifulSoup(html, "html.parser").select(selector)
    return [" ".join(element.get_text(" ").split()) for element in elements]


def extract_text(html, selector="main"):
    return " ".join(extract_texts(html, selector))


def test_feedback_has_only_the_students_own_work():
    pages = render_feedback_pages(create_results())
    text = extract_text(pages["22.html"])
    assert all(part in text for part in ["1.5 out of 5", "0.22", "For 22.", "no weights"])
    assert not re.search("11|33|44|55", text)
    assert not any("secret" in page for page in pages.values())
    assert "no total yet" in pages["33.html"] and "Not marked yet" in pages["33.html"]
    assert "No notebook of yours" in pages["55.html"]
    assert find_marker(pages["22.html"].encode()) == "feedback"


def test_expected_answers_appear_only_when_released():
    text = extract_text(render_feedback_pages(create_results(), release_answers=True)["22.html"])
    assert text.count("secret") == 2
    figure = Question("plot", "figure", 1)
    grade = Grade(0, image="iVBORw0KGgoA", expected_image="iVBORw0KGgoB")
    assert "iVBORw0KGgoA" in render_feedback(figure, grade)
    assert "iVBORw0KGgoB" not in render_feedback(figure, grade)
    assert "iVBORw0KGgoB" in render_feedback(figure, grade, release_answers=True)
    assert "<img" not in render_feedback(figure, Grade(0, image='x" onerror="alert(1)'))


@pytest.mark.parametrize(
    ("points", "decided_by", "earned_count", "missed_count"),
    [(1, "reviewer", 1, 1), (1.5, "override", 0, 0), (3, "override", 2, 0), (0, "override", 0, 2)],
)
def test_rubric_agrees_with_the_mark(points, decided_by, earned_count, missed_count):
    html = render_feedback(WHY, Grade(points, criteria_met=("the cause",), decided_by=decided_by))
    assert len(extract_texts(html, ".earned")) == earned_count
    assert len(extract_texts(html, ".missed")) == missed_count


def test_rubric_is_hidden_until_the_answer_is_marked():
    assert "the cause" not in render_feedback(WHY, Grade(None, submitted="Noise."))


def test_adjustments_are_explained():
    grade = Grade(2, comment="Vague.\nAppeal.", decided_by="override", points_before_override=1)
    html = render_feedback(WHY, grade, total_override=1.25, total_override_reason="Two days late")
    assert re.search(r"2\b.*deducted 0.75.*1.25.*Two days late", extract_text(html, "#adjustment"))
    assert re.search(r"from 1 to 2.*Vague. Appeal.", extract_text(html))


def test_lost_marks_link_to_the_reading():
    question = replace(GAIN, reading={"Chapter 3": "https://example.org/3", "x": "javascript:f()"})
    assert extract_texts(render_feedback(question, Grade(0)), "section > p > a") == ["Chapter 3"]
    assert extract_texts(render_feedback(question, Grade(2)), "section > p > a") == []
    question = replace(GAIN, prompt="See [chapter *2*](https://example.org/2).")
    assert extract_texts(render_feedback(question, Grade(0)), "section > p > a") == ["chapter 2"]


def test_every_id_gets_a_safe_unique_file_name():
    ids = ["../a", "..\\a", "a/b", "a_b", "CON", "nul.x", ".", "王", "李", "x" * 300, "x" * 301]
    results = ClassResults("Trees", [], [StudentResult(Student(id)) for id in ids], [])
    names = render_feedback_pages(results)
    assert len({name.lower() for name in names}) == len(ids)
    assert all(re.fullmatch(r"(?!(?i:con|nul)\.)[\w~][\w.~]{0,99}\.html", n, re.A) for n in names)


def test_class_page_statistics():
    text = extract_text(render_class_page(create_results()))
    assert "5 on the list 4 with a notebook marked 3 with a total" in text
    assert text.index("Missing (1) 55") < text.index("Corrupt (1)") < text.index("gain mean 0.75")
    assert "1 full marks 1 part marks 2 no marks Commonest mistakes 2 no weights 1 lost" in text
    assert "1 full marks 1 part marks 1 no marks 1 undecided" in text
    assert "0 lowest 1.5 median 5 highest" in text
    assert "leaves out 2 students" in text
    assert "Nobody has a total" in render_class_page(ClassResults("Trees", [GAIN], [], []))


def test_to_do_list_shrinks_to_nothing():
    results = create_results()
    assert extract_texts(render_class_page(results), "#to-do dt")[:2] == ["why", f"55 {TAG}"]
    results.notices = [Notice("11", "late", "By a day.", needs_action=False)]
    assert extract_texts(render_class_page(results), "#to-do dt") == ["why"]
    results.results[2].total_override = 4
    html = render_class_page(results)
    assert extract_texts(html, "#to-do dt") == []
    assert extract_texts(html, "#information dt") == ["11 Name11"]


def test_student_text_is_escaped():
    results = create_results()
    for html in [render_class_page(results), *render_feedback_pages(results).values()]:
        soup = BeautifulSoup(html.encode(), "html.parser")
        assert not soup(["img", "script"])
        assert TAG in soup.main.text
        assert "default-src 'none'" in html


def test_math_is_typeset_and_prices_are_not():
    prompt = r"Is $p_1 < 2$? It costs $5 or $6, `$x$` and $\nosuch <b>$."
    html = render_class_page(ClassResults("Trees", [Question("q", "number", 1, prompt)], [], []))
    prose = BeautifulSoup(html, "html.parser").find(class_="prose")
    assert [math.text for math in prose("math")] == ["p1<2"]
    assert r"It costs $5 or $6, $x$ and $\nosuch <b>$." in prose.text
