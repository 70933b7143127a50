"""Cells as the text of a notebook's file."""

import json
from collections.abc import Iterable
from typing import Any

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def notebook_text(cells: Iterable[dict[str, Any]]) -> str:
    numbered = [
        cell | {"id": f"cell-{place}", "source": cell["source"].splitlines(keepends=True)}
        for place, cell in enumerate(cells)
    ]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook = {"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
