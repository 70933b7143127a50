"""`ANSWERS[section][exercise name]` lists the texts in student_answers.yml."""

from pathlib import Path

import yaml

_SECTIONS = yaml.safe_load(Path(__file__).with_suffix(".yml").read_text("utf-8"))
ANSWERS = {
    section: {name: line.split(" | ") for name, line in lines.items()}
    for section, lines in _SECTIONS.items()
}
