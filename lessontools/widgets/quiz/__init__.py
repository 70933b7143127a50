"""The quiz interactive. `course/quizzes/questions.py` works out the cards that it shows."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from markupsafe import Markup

from lessontools.core.messages import counted
from lessontools.widgets.quiz.wording import inline, maths_in
from lessontools.widgets.shell import Interactive, still_table, still_text

Card = Mapping[str, Any]
CHOOSE_ALL = "Choose all that apply."
NO_SCRIPT = "To have your answers checked, run this cell or open this page with scripts allowed."


def quiz_view(state: Mapping[str, Any]) -> Interactive:
    """A card has `ask`, and may have `conventions`, `head` and `rows`, `why` and `solution`.

    It has either `options`, each [text, why, is right], or a `key` and `bands`, each
    [low, high, message], where -1 is right, -2 needs more digits, and others index `messages`.
    With `several`, more than one option may be right. `reader` holds the patterns of a number.
    """
    cards = state["cards"]
    texts = _texts([*state["messages"], *(card | {"head": [], "rows": []} for card in cards)])
    if maths := {span: tree for text in texts for span, tree in maths_in(text).items()}:
        state = {**state, "maths": maths}
    heading = f"Quiz: {counted(len(cards), 'question')}"
    lines = [f"{number}. {card['ask']}" for number, card in enumerate(cards, 1)]
    still = Markup("<p><b>{}</b></p><ol>{}</ol>").format(heading, Markup().join(map(_still, cards)))
    return Interactive("quiz", state, "\n".join([heading, *lines]), still + still_text(NO_SCRIPT))


def _still(card: Card) -> Markup:
    text = f"{card['ask']} {card.get('conventions', '')}".rstrip()
    parts = [Markup('<p style="white-space:pre-wrap">{}</p>').format(inline(text))]
    if "head" in card:
        parts.append(still_table(pd.DataFrame(card["rows"], columns=card["head"])))
    if "several" in card:
        parts.append(still_text(CHOOSE_ALL))
    if "options" in card:
        items = (Markup("<li>{}</li>").format(inline(text)) for text, *_ in card["options"])
        parts.append(Markup("<ul>{}</ul>").format(Markup().join(items)))
    return Markup("<li>{}</li>").format(Markup().join(parts))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
