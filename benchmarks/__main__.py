"""Print every race as a Markdown table. `python -m benchmarks engine` runs one topic alone."""

import sys
from importlib import import_module
from pathlib import Path


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def main(topics: list[str]) -> None:
    files = sorted(Path(__file__).parent.glob("bench_*.py"))
    for topic in topics or [file.stem.removeprefix("bench_") for file in files]:
        print(f"\n### {topic.capitalize()}\n")
        print("| Work | Ours | Against | Theirs | Ratio | Aim |\n|---|--:|---|--:|--:|--:|")
        for race in import_module(f"benchmarks.bench_{topic}").races():
            missed = race.aim is not None and race.ratio < race.aim
            aim = "" if race.aim is None else f"{race.aim:g}x{' (missed)' * missed}"
            print(
                f"| {race.work} | {_duration(race.ours)} | {race.peer} | {_duration(race.theirs)}"
                f" | {race.ratio:,.{1 if race.ratio >= 1 else 2}f}x | {aim} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
