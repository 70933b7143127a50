"""The steps of a Pipeline. Start at `following.py`; the others register a function for each."""

from lessontools.models.steps import arranging, encoding, rescaling  # noqa: F401
