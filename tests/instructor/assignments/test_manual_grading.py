"""Decisions from markers' files, and the review page's data."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import ClassResults, Grade, Question, StudentResult
from lessontools.instructor.assignments.review.decision_files import REVIEW_PAGE
from lessontools.instructor.assignments.review.manual_grading import Review
from lessontools.instructor.assignments.review.redaction import Redactor
from lessontools.instructor.assignments.review.review_page import render_review_page
from lessontools.instructor.lms.roster import Student, normalize_id

ADA = Student("s1001", "Ada O'Neil", {"email": "aoneil@uni.edu"}, ("aoneil@uni.edu", "20270042"))
MAX = Student("00007", "Max Long")
ZOE = Student("ab-123", "Müller, Zoë")
WANG = Student("s1004", "王小明")
WHY = Question("why", "written", 3, "Why set `max_depth`?", {"noise": 1, "scores": 2}, "It fits.")
SCORE = Question("score", "number", 3)
CODE = "score = tree.score(X_train, y_train)\nlt.hand_in('score', score)"


def create_review(directory, texts=None, question=WHY, title="Trees", group_ids=()):
    texts = texts or {ADA: "It fits noise.", MAX: "No idea."}
    results = [
        StudentResult(student, {question.name: Grade(None if text else 0, submitted=text)})
        for student, text in texts.items()
    ]
    for result in results:
        result.group_ids = group_ids
    return Review(ClassResults(title, [question], results, []), {}, [], directory)


def create_score_review(directory, points=0, value=0.9, cells=(CODE,)):
    grade = Grade(points, "Check the rows.", "training rows", str(value))
    results = ClassResults("Trees", [SCORE], [StudentResult(ADA, {"score": grade})], [])
    submission = Submission([ADA.id], {"score": value}, code_cells=list(cells))
    return Review(results, {normalize_id(ADA.id): submission}, [], directory)


def read_page_state(review):
    return json.loads(
        BeautifulSoup(render_review_page(review), "html.parser").find(id="state").text
    )


def format_timestamp(minute):
    return f"2027-01-04T10:{minute:02}:00.000Z"


def apply_decisions(review):
    """Return every grade's points, and the kinds of the notices."""
    review.apply_decisions()
    grades = [grade for result in review.results.results for grade in result.grades.values()]
    return [grade.points for grade in grades], [notice.kind for notice in review.results.notices]


@pytest.fixture
def save_decision(tmp_path):
    """Save a file as the page does, with one decision on the answer that is shown as `text`."""
    (tmp_path / "written").mkdir()

    def save_file(marker, earned, minute=0, text="It fits noise.", review=None, header=(), **keys):
        state = read_page_state(review or create_review(tmp_path))
        (question,) = state["questions"]
        (answer,) = (answer for answer in question["answers"] if answer["submitted"] == text)
        decision = {
            "question": question["name"],
            "answer": answer["labels"][0],
            "words": answer["digest"],
            "code": answer["codeDigests"],
            "automatic": answer["automaticPoints"],
            "out_of": 3,
            "earned": earned,
            "at": format_timestamp(minute),
        }
        document = state["file"] | {"marker": marker, "marks": [decision | keys]} | dict(header)
        path = tmp_path / "written" / f"{marker}-{59 - minute}.json"
        path.write_text(json.dumps(document))
        return path

    return save_file


def test_version_1_files_keep_every_mark(tmp_path):
    # Saved by the marking page of the last release, in a browser.
    shutil.copytree(Path(__file__).with_name("markers_files_v1"), tmp_path / "written")
    texts = {Student(f"s100{index}"): f"{index} It fits noise, café." for index in range(5)}
    review = create_review(tmp_path, texts)
    assert apply_decisions(review) == ([2, 1, 0, None, 3], ["markers disagree"])
    grades = [result.grades["why"] for result in review.results.results]
    assert (grades[0].comment, grades[0].criteria_met) == ("Good.", ("scores",))
    assert grades[1].criteria_met == ()  # the marker ticked 3 points and then typed 1


def test_files_of_two_markers_merge_and_are_not_modified(save_decision, tmp_path):
    paths = [
        save_decision("Ana", 1, points=["noise"], comment="Why?"),
        save_decision("Ben", 0, text="No idea."),
    ]
    contents = [path.read_bytes() for path in paths]
    assert apply_decisions(review := create_review(tmp_path)) == ([1, 0], [])
    assert [path.read_bytes() for path in paths] == contents
    grade = review.results.results[0].grades["why"]
    assert (grade.comment, grade.criteria_met, grade.decided_by) == ("Why?", ("noise",), "reviewer")
    assert {item["marker"] for item in read_page_state(review)["decisions"]} == {"Ana", "Ben"}


def test_latest_decision_of_a_marker_applies(save_decision, tmp_path):
    save_decision("Ana", 1, 0), save_decision("Ana", 0.5, 1, "No idea."), save_decision("ANA", 2, 2)
    assert apply_decisions(create_review(tmp_path)) == ([2, 0.5], [])
    save_decision("Ana", None, 3)
    assert apply_decisions(create_review(tmp_path)) == ([None, 0.5], [])


def test_disagreement_is_undecided_until_settled(save_decision, tmp_path):
    save_decision("Ana", 1, 0), save_decision("Ben", 1, 1)
    assert apply_decisions(create_review(tmp_path)) == ([1, None], [])
    save_decision("Ben", 2, 2)
    assert apply_decisions(create_review(tmp_path)) == ([None, None], ["markers disagree"])
    save_decision("Cy", 3, 3, overrules=[format_timestamp(0), format_timestamp(2)])
    assert apply_decisions(create_review(tmp_path)) == ([3, None], [])
    save_decision("Ben", 0, 4)
    assert apply_decisions(create_review(tmp_path)) == ([None, None], ["markers disagree"])


@pytest.mark.parametrize(
    ("texts", "question", "expected"),
    [
        ({ADA: " It fits\nnoise. "}, WHY, ([2], [])),
        ({ADA: "It fits well."}, WHY, ([None], ["changed since marked"])),
        ({ADA: ""}, WHY, ([0], ["changed since marked"])),
        (None, replace(WHY, marks=5), ([None, None], ["changed since marked"])),
        ({MAX: "It fits noise."}, WHY, ([None], ["marks with no answer"])),
        ({ZOE: "It fits noise.", ADA: "It fits noise."}, WHY, ([None, 2], [])),
        ({Student("ada@uni.edu", aliases=("S1001",)): "It fits noise."}, WHY, ([2], [])),
        (None, replace(WHY, name="cause", former_names=("why",)), ([2, None], [])),
    ],
)
def test_decision_follows_its_answer(save_decision, tmp_path, texts, question, expected):
    save_decision("Ana", 2)
    assert apply_decisions(create_review(tmp_path, texts, question)) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ([1], [])),
        ({"points": None}, ([1], [])),
        (
            {"cells": ["X.head()", CODE.replace("score =", "s =").replace("score)", "s)")]},
            ([1], []),
        ),
        ({"cells": [CODE.replace("train", "test")]}, ([0], ["changed since marked"])),
        ({"value": 0.8}, ([0], ["changed since marked"])),
        ({"points": 2}, ([2], ["changed since marked"])),
        ({"points": 3}, ([3], ["changed since marked"])),
    ],
)
def test_decision_on_automatic_zero_after_regrading(save_decision, tmp_path, changes, expected):
    save_decision("Ana", 3, 0, "0.9", create_score_review(tmp_path))
    save_decision("Ana", 1, 1, "0.9", create_score_review(tmp_path))
    assert apply_decisions(create_score_review(tmp_path, **changes)) == expected


def test_reviewer_can_lower_partial_marks_or_accept(save_decision, tmp_path):
    save_decision("Ana", 0, 0, "0.9", create_score_review(tmp_path, points=2))
    assert apply_decisions(create_score_review(tmp_path, points=2)) == ([0], [])
    save_decision("Ana", 3, 1, "0.9", create_score_review(tmp_path, points=2))
    apply_decisions(review := create_score_review(tmp_path, points=2))
    grade = review.results.results[0].grades["score"]
    assert (grade.points, grade.message, grade.mistake) == (3, "", None)


def test_one_decision_settles_a_group_submission(save_decision, tmp_path):
    texts, group_ids = dict.fromkeys([ADA, MAX], "It fits noise."), (ADA.id, MAX.id)
    save_decision("Ana", 2, review=create_review(tmp_path, texts, group_ids=group_ids))
    assert apply_decisions(create_review(tmp_path, texts, group_ids=group_ids)) == ([2, 2], [])


def test_changed_title_keeps_decisions(save_decision, tmp_path):
    save_decision("Ana", 2)
    for title in ["Trees", 'Better "trees"', "Best trees"]:
        assert apply_decisions(review := create_review(tmp_path, title=title)) == ([2, None], [])
        (tmp_path / REVIEW_PAGE).write_text(render_review_page(review), "utf-8")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"header": {"assignment": "Forests"}}, "'Forests'"),
        ({"header": {"version": 3}}, "version 3"),
        ({"header": {"format": "other"}}, "damaged"),
        ({"header": {"marks": [1]}}, "damaged"),
        ({"header": {"marker": None}}, "damaged"),
        *(({"earned": value}, "damaged") for value in [4, -1, "2", True, float("nan")]),
        ({"at": "Monday"}, "damaged"),
        ({"out_of": None}, "damaged"),
        ({"code": "abc"}, "damaged"),
        ({"comment": "\ud83d"}, "damaged"),
    ],
)
def test_invalid_file_is_reported_and_others_apply(save_decision, tmp_path, fault, cause):
    save_decision("Ana", **{"earned": 1} | fault), save_decision("Ben", 2, text="No idea.")
    (tmp_path / "written" / "truncated.json").write_text('{"format": ')
    (tmp_path / "written" / ".DS_Store").write_bytes(b"\0")
    assert apply_decisions(review := create_review(tmp_path))[0] == [None, 2]
    notices = review.results.notices
    assert [notice.who for notice in notices] == ["written/Ana-59.json", "written/truncated.json"]
    assert cause in notices[0].message


def test_page_is_anonymous_and_not_in_roster_order(tmp_path):
    students = [Student(f"s{9000 + index}", f"Ada Byron{'x' * index}") for index in range(12)]
    texts = {s: f"{index}. {s.name} ({s.id})" for index, s in enumerate(students)}
    review = create_review(tmp_path, texts)
    assert not re.search(r"(?i)\bada\b|byron|s90\d\d", render_review_page(review))
    answers = read_page_state(review)["questions"][0]["answers"]
    order = [int(answer["submitted"].split(".")[0]) for answer in answers]
    assert order != sorted(order) == list(range(12))


def test_code_and_divergences_are_anonymous(tmp_path):
    cells = ['ada_rows = read("s1001.csv")  # Ada O\'Neil', "lt.hand_in('score', f(ada_rows))"]
    review = create_score_review(tmp_path, cells=cells)
    review.solution_cells = ["lt.hand_in('score', f(read('rows.csv')))"]
    (answer,) = read_page_state(review)["questions"][0]["answers"]
    assert answer["divergences"] and not re.search("(?i)ada|neil|s1001", json.dumps(answer))


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        (ADA, "By Ada O’Neil, S1001.", "By *."),
        (ADA, "ada_tree = fit(s1001_rows)  # Ada's", "*_tree = fit(*_rows)  # *'s"),
        (ADA, "C:/Users/aoneil/AdaONeil, x.y@gmail.com", "C:/Users/*/*"),
        (ADA, 'lt.student("whatever"); n = 20270042', "lt.student(*); n = *"),
        (ADA, "I worked with Zoe and max long, ab-123.", "I worked with * and *."),
        (ADA, "A long tree has 7 leaves: X@w.T, Max depth", None),
        (MAX, "max_depth=7 scores 0.7. Max, id: 7, 00007", "max_depth=7 scores 0.7. *"),
        (ZOE, "zoe\u0308 mu\u0308ller, MULLER", "*"),
        (WANG, "我是王小明。", "我是*。"),
    ],
)
def test_names_and_ids_are_redacted_but_common_words_are_not(author, text, expected):
    redactor = Redactor([ADA, MAX, ZOE, WANG], [text], WHY.prompt)
    assert redactor.redact_text(text, [author]) == (expected or text).replace("*", "[hidden]")


def test_written_answer_is_shown_with_its_authors_other_answers(tmp_path):
    review = create_review(tmp_path, {ADA: "It scores 0.7."})
    review.results.questions += [SCORE, Question("best", "label", 1)]
    grades = {"score": Grade(3, submitted="0.7"), "best": Grade(1, submitted="s1001")}
    review.results.results[0].grades |= grades
    (answer,) = read_page_state(review)["questions"][0]["answers"]
    assert answer["otherAnswers"] == "score: 0.7\nbest: [hidden]"
