"""The `lessontools` command. Each subcommand loads its code only when it runs."""

import argparse
import io
import sys
from collections.abc import Sequence

import lessontools as lt
from lessontools.course.exams.command import add_exam
from lessontools.course.lessons.command import add_lesson
from lessontools.instructor.assignments.command import add_assign, add_mark

# Each of these adds a subcommand whose `function` names the one in `lessontools` to call.
# The other arguments are passed to it by name, and what it returns is printed.
# A subcommand's `reword`, if it has one, puts a message in the command line's terms.
SUBCOMMANDS = [add_assign, add_mark, add_exam, add_lesson]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    parser = argparse.ArgumentParser(prog="lessontools", description="Teach decision trees.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {lt.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add in SUBCOMMANDS:
        add(commands)
    options = vars(parser.parse_args(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a table's names may be beyond the console
        sys.stdout.reconfigure(errors="backslashreplace")
    reword = options.pop("reword", str)
    try:
        print(reword(getattr(lt, options.pop("function"))(**options)))
    except (ValueError, OSError, ImportError) as error:
        print(f"lessontools: {reword(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("lessontools: stopped.", file=sys.stderr)
        return 130
    return 0
