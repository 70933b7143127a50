"""The `assign` and `mark` subcommands."""

import argparse


class _RenameAction(argparse.Action):
    """Collects OLD=NEW arguments into a dict."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        old_name, separator, new_name = str(values).partition("=")
        if not separator:
            raise argparse.ArgumentError(self, f"expected OLD=NEW, not {values!r}")
        namespace.renamed = (namespace.renamed or {}) | {old_name.strip(): new_name.strip()}


def add_assign(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "assign",
        help="write the students' copy of a solution notebook",
        description="Write the one notebook that the whole class is given, with no answers in it.",
    )
    parser.add_argument("solution", metavar="SOLUTION", help="your notebook, with its answers")
    parser.add_argument("--out", required=True, metavar="DIR", help="the output directory")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier copy in DIR")
    parser.set_defaults(function="assign")


def add_mark(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "mark",
        help="mark a class's notebooks, without running them",
        description="Write marks.csv, files for Moodle's and Canvas's gradebooks, and feedback. "
        "Run it again at any time: marks that people gave are kept.",
    )
    add = parser.add_argument
    add("solution", metavar="SOLUTION", help="your notebook, with its answers")
    add("submissions", metavar="SUBMISSIONS", help="a directory, or the zip from Moodle or Canvas")
    add("--roster", required=True, metavar="FILE", help="the class list")
    add("--out", required=True, metavar="DIR", help="the output directory")
    add("--id-column", metavar="NAME", help="the roster's column of the ids that students type")
    add(
        "--renamed",
        action=_RenameAction,
        metavar="OLD=NEW",
        help="a question's name in the submissions and in the solution (repeatable)",
    )
    add("--release-answers", action="store_true", help="show the expected answers in the feedback")
    parser.set_defaults(function="mark")
