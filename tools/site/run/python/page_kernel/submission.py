"""Write a hand-out's outputs into the notebook that is submitted, and read it as `mark` will."""

import json
from typing import Any

from lessontools.instructor.assignments.records import MEDIA_TYPE, read_submission
from lessontools.instructor.lms.downloads import MAX_FILE_MEGABYTES
from page_kernel.outputs import Output

_MEDIA = {"text": "text/plain", "markdown": "text/markdown", "png": "image/png"}


def _stored(output: Output) -> dict[str, Any]:
    """As Jupyter keeps it. An interactive leaves its text."""
    kind, text = output["kind"], output["text"]
    if kind in ("text", "warning"):
        name = "stdout" if kind == "text" else "stderr"
        return {"output_type": "stream", "name": name, "text": text}
    if kind == "error":
        name, _, value = text.partition(": ")
        return {"output_type": "error", "ename": name, "evalue": value, "traceback": [text]}
    data = {media: output[key] for key, media in _MEDIA.items() if key in output}
    data |= {"text/html": output["html"]} if kind == "html" else output.get("bundle", {})
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _is_gradable(answer: object) -> bool:
    return answer is not None and not (isinstance(answer, dict) and "unparsed" in answer)


def write(notebook: dict[str, Any], outputs: dict[str, list[Output]]) -> dict[str, Any]:
    """`outputs` has those of each cell that ran, by its id. Gives the file, and what it records."""
    ran = [cell for cell in notebook["cells"] if cell.get("id") in outputs]

    def written(outputs: dict[str, list[Output]]) -> bytes:
        for count, cell in enumerate(ran, 1):
            cell.update(execution_count=count, outputs=list(map(_stored, outputs[cell["id"]])))
        return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="replace")

    receipts = {id: [each for each in shown if "bundle" in each] for id, shown in outputs.items()}
    if len(content := written(outputs)) > MAX_FILE_MEGABYTES * 1_000_000:
        content = written(receipts)
    records = [each["bundle"][MEDIA_TYPE] for shown in receipts.values() for each in shown]
    answers = read_submission(content).answers
    given = (each for each in records if each.get("answer") is not None)
    overruled = {each["question"] for each in given if each["answer"] != answers[each["question"]]}
    return {
        "text": content.decode(),
        "ids": sorted({record["id"] for record in records}),
        "answered": [name for name, answer in answers.items() if _is_gradable(answer)],
        "overruled": sorted(overruled),
    }
