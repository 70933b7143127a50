"""A volunteer who follows lab 3's printed card arrives where the fitted key does."""

import re

from bs4 import BeautifulSoup
from sklearn.tree import DecisionTreeClassifier

from lessontools.course.exercises.lab1_penguins import training_birds
from tools.notebooks import ROOT, code_cells, read

COLUMNS = {
    "flipper length": "flipper_length_mm",
    "bill length": "culmen_length_mm",
    "bill depth": "culmen_depth_mm",
}


def answer(question, bird):
    if island := re.fullmatch(r"Are you on (\w+) island\?", question):
        return bird[island[1]] == 1
    what, limit = re.fullmatch(r"Is the (.+) ([\d.]+) mm or less\?", question).groups()
    return bird[COLUMNS[what]] <= float(limit)


def follow(card, bird, number=1):
    _, question, yes, no = card[number]
    step = yes if answer(question.text, bird) else no
    return step.b.text if step.b else follow(card, bird, int(step.text.removeprefix("go to ")))


def test_the_card_names_every_training_bird_as_the_key_does():
    html = code_cells(read(ROOT / "labs/lab3-final-key.ipynb"))[-1].outputs[0].data["text/html"]
    card = [row("td") for row in BeautifulSoup(html, "html.parser").select(".field-card tr")]
    X, y = training_birds()
    key = DecisionTreeClassifier(max_depth=3, ccp_alpha=0.01, random_state=0).fit(X, y)
    assert [follow(card, bird) for bird in X.to_dict("records")] == key.predict(X).tolist()
