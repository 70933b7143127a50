"""Slides in a notebook's comments: how they are read, checked, and kept from everything else."""

import re

import pytest
from bs4 import BeautifulSoup
from notebook_cells import code, words

import lessontools as lt
from tools import lecture, notebooks, prose
from tools.building import build_site, copy_config
from tools.notebooks import NotebookError
from tools.site.decks.rendering import deck_html

QUIZ = r"""
- ask: How many leaves has a full tree of depth 4?
  answer: 2 ** 4
  why: Each level doubles them.
- ask: Which of these equal \(x^2\) when `x < 1`?
  choose: all
  options:
    - {right: Its square, why: By name.}
    - {right: Its product with itself, why: By definition.}
    - {wrong: Its double, why: Only at zero.}
"""


def slide(*lines, headline="A headline"):
    return "\n".join([f"<!-- slide: {headline}", *lines, "-->"])


@pytest.fixture
def quiz(tmp_path):
    (tmp_path / "quiz.yml").write_text(QUIZ)
    return code("quiz", shown={"text/html": lt.quiz(tmp_path / "quiz.yml")._repr_html_()})


def deck(path):
    html = deck_html("draft", lecture.read(path), (), book="A book", title="Draft", course=[])
    return BeautifulSoup(html, "html.parser")


def test_each_directive_takes_its_own_thing_to_its_step_and_column(draft):
    cell = """By the end of this chapter you can:

- count;
- split.

> **Guess first.** One?

> **Try it.** Not a guess.

> **Guess first.** Two,
> on two lines?
"""
    lines = ["@goals", "@guess 2", "@step", "Words", "@output above", "@beside", "@code", "@step"]
    lines += ["@output", "@notes 1.5", "Say it."]
    comment = slide(*lines, headline="Counts are [5, 7] [pencil]")
    [found] = lecture.read(draft(code("one", "1"), words(cell + comment), code("two", "2")))
    assert (found.headline, found.role) == ("Counts are [5, 7]", "pencil")
    assert (found.notes, found.minutes) == ("Say it.", 1.5)
    assert [
        (p.kind, getattr(p.content, "source", p.content), p.step, p.column) for p in found.parts
    ] == [
        ("goals", "By the end of this chapter you can:\n\n- count;\n- split.", 0, 0),
        ("guess", "Two,\non two lines?", 0, 0),
        ("words", "Words", 1, 0),
        ("output", "one", 1, 0),
        ("code", "two", 1, 1),
        ("output", "two", 2, 1),
    ]


def test_what_is_in_code_or_in_another_comment_is_no_slide_and_no_directive(draft):
    example = f"```\n{slide()}\n```\n\nWrite `<!-- slide:` first. a --> b\n\n<!-- slide rule? -->"
    path = draft(words(f"{example}\n\n{slide('```', '@cache', '```')}\n\nAdded later."))
    [found] = lecture.read(path)
    assert found.contents("words") == ["```\n@cache\n```"]
    assert lecture.without_slides(notebooks.read(path)).cells[-1].source.split() == [
        *example.split(),
        "Added",
        "later.",
    ]


@pytest.mark.parametrize(
    "comment, mend",
    [
        (slide("@ouput"), "is none of @step, @output"),
        (slide("@output below"), "is none of"),
        (slide("@output above"), "Drop the word `above`"),
        (slide("@output"), "show the source with @code"),
        (slide("@guess"), "Move the slide to the prompt's cell"),
        (slide("@goals"), "and a list in its cell"),
        (slide("@beside", "@beside"), "at most two columns"),
        (slide("@notes", "Say it."), "Give the minutes"),
        (slide("@notes 1", "@step"), "Put the notes last"),
        (slide(headline="A trap [pitfal]"), "Choose from goals"),
        (slide(headline=""), "no headline"),
        (slide("yes --> left"), "write →"),
        (slide("yes -->", "left"), "write →"),
        ("<!-- slide: Open\nWords", "never closed"),
        (f"<!-- slide: Open\n{slide()}", "never closed"),
        ("<!-- slide No colon\n@notes 1\n-->", "Start a line with `<!-- slide:`"),
        (f"Words {slide()}", "Start a line with `<!-- slide:`"),
        ("- An item\n  <!-- slide: Indented -->", "Start a line with `<!-- slide:`"),
    ],
)
def test_a_mistake_names_the_notebook_the_cell_and_the_mend(draft, comment, mend):
    path = draft(words(f"Prose.\n\n{comment}"), code("silent"))
    with pytest.raises(NotebookError, match=rf"draft.ipynb: cell 3 .*{re.escape(mend)}"):
        lecture.read(path)
    assert mend in prose.problems(path)[0]


@pytest.mark.parametrize(
    "comment",
    [
        slide("It is {}."),
        slide("@step", "| a |", "|---|", "| {} |"),
        slide("$$x = {}$$"),
        slide("@notes 7.5", "Say {}."),
        slide(headline="It is {}"),
    ],
)
def test_a_number_on_a_slide_or_in_its_notes_is_held_to_an_output(draft, comment):
    def problems(number, **metadata):
        return prose.problems(draft(code("x", "0.459"), words(comment.format(number), **metadata)))

    assert problems("0.46") == []
    assert "shows 0.47." in problems("0.47")[0]
    assert problems("0.47", unmeasured={"0.47": "made up"}) == []


def test_a_slide_draws_on_its_cells_sections_and_its_own_question_only(draft, quiz):
    def problems(*lines):
        between = words(f"The end of one.\n\n## Two\n\n{slide(*lines)}")
        cells = [code("a", "0.11"), words("## One"), code("b", "0.22"), between, code("c", "0.33")]
        return prose.problems(draft(*cells, words("## Quiz"), quiz))

    assert problems("0.22 and 0.33") == problems("@quiz How many", "16") == []
    assert "shows 0.11." in problems("0.11")[0]
    assert "shows 16." in problems("16")[0]


def test_a_slides_links_are_checked(draft):
    assert "does not exist" in prose.problems(draft(words(slide("[a](gone.ipynb)"))))[0]


def test_a_quiz_question_is_answered_on_the_next_press(draft, quiz):
    path = draft(words(slide("@quiz how many LEAVES")), words(slide("@quiz Which of")), quiz)
    number, choice = deck(path).select("section[data-role=room]")
    assert number.select_one(".quiz:not(.fragment)").text.startswith("How many leaves")
    assert number.select_one(".answer.fragment").text == "16 Each level doubles them."
    assert choice.select_one(".quiz math") and choice.select_one(".quiz code").text == "x < 1"
    options = dict(zip("ABC", choice.select(".quiz li"), strict=True))
    reasons = {options[line.b.text].text: line.span.text for line in choice.select(".answer p")}
    assert reasons == {"Its square": "By name.", "Its product with itself": "By definition."}
    assert {each.text for each in choice.select("li.right.fragment")} == set(reasons)


def test_a_slide_whose_question_has_left_the_quiz_is_left_out_without_complaint(draft, quiz):
    path = draft(words(slide("@quiz Gone", "@notes 1", "It was 0.77.")), words(slide("Kept")), quiz)
    assert [each.contents("words") for each in lecture.read(path)] == [["Kept"]]
    assert prose.problems(path) == []


@pytest.mark.parametrize("directive", ["@output", "@code", "@output above", "@guess", "@goals"])
def test_a_slide_that_has_lost_what_it_shows_takes_nothing_from_other_cells(draft, directive):
    other = "By the end of this chapter you can:\n\n- count.\n\n> **Guess first.** One?"
    path = draft(code("one", "1"), *map(words, [other, slide(directive), other]), code("two", "2"))
    with pytest.raises(NotebookError, match='slide "A headline".*delete the slide too'):
        lecture.read(path)


def test_python_is_coloured_and_only_short_code_is_kept_on_one_line(draft):
    fences = ["```python", "if x < 1: pass", "```", "```", "if x", "```"]
    page = deck(draft(words(slide(f"`x <= 1` and `{'x + ' * 9}x`", *fences))))
    python, plain = page.select("pre")
    assert python.text == "if x < 1: pass\n" and python.select("span[style*=color]")
    assert not plain.select("span")
    assert [each.text for each in page.select(".unbroken")] == ["x <= 1"]


def test_a_question_for_the_room_keeps_its_role_in_its_label(draft):
    comments = [
        slide("@guess", headline="A [pitfall]"),
        slide("@guess"),
        slide(headline="A [goals]"),
    ]
    page = deck(draft(words("\n\n".join(["> **Guess first.** One?", *comments]))))
    labels = [each.text for each in page.select(".role")]
    assert labels == ["Guess first · Pitfall", "Guess first", "Goals"]


def test_a_table_keeps_its_names_in_one_row(draft):
    table = lt.load("afternoons")[0].head(2)
    path = draft(code("x", shown={"text/html": table.to_html()}, slide="A table"))
    [header] = deck(path).select("thead tr")
    assert header.text.split() == [table.index.name, *table.columns]


def test_only_the_deck_holds_a_slides_words(draft, tmp_path, tmp_path_factory):
    draft(
        words(f"## Exercise 1\n\nWhat is the Gini?\n\n{slide('aardvark', '@notes 1', 'walrus')}"),
        words(slide("aardvark")),
        code('answer = ...\nlt.check("example/gini", answer)'),
        name="book/index.ipynb",
    )
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index")
    copy_config(tmp_path)
    site = build_site(tmp_path, tmp_path_factory.mktemp("output"))
    files = (file for file in site.rglob("*") if file.is_file() and "pyodide" not in str(file))
    holders = [file.name for file in files if re.search(b"aardvark|walrus", file.read_bytes())]
    assert holders == ["index-slides.html"]
    assert "Exercise 1" in (site / "_sources/book/index.ipynb").read_text("utf-8")


def test_a_slide_that_cannot_be_made_stops_the_build_with_only_its_message(
    draft, tmp_path, tmp_path_factory
):
    draft(words(slide("@guess")), name="book/index.ipynb")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index")
    copy_config(tmp_path)
    with pytest.raises(RuntimeError, match="index.ipynb: cell 3 .*delete the slide too") as stop:
        build_site(tmp_path, tmp_path_factory.mktemp("output"))
    assert "Traceback" not in str(stop.value)
