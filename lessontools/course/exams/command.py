"""The `exam` subcommand."""

import argparse

from lessontools.course.topics import TOPICS


def add_exam(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    topics = "".join(f"\n  {name:<12}{title}" for name, title in TOPICS.items())
    parser = commands.add_parser(
        "exam",
        help="write a different paper for each student, and the keys",
        description="Write a different paper for each student into DIR/papers, and the answers,\n"
        "worked keys, a CSV and the files for Moodle and Canvas into DIR/keys.",
        epilog=f"topics:{topics}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,  # the function's own defaults apply
    )
    parser.add_argument(
        "paper", nargs="?", metavar="PAPER.yml", help="the questions and their marks (optional)"
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--roster", metavar="FILE", help="a class list: a named paper for each")
    parser.add_argument("--id-column", metavar="NAME", help="the roster's column of ids")
    parser.add_argument(
        "--variants",
        type=int,
        metavar="N",
        help="how many papers without a name (default: 30, or none with --roster)",
    )
    parser.add_argument(
        "--seed",
        help="a number or phrase that makes the same papers again. Whoever guesses it has the "
        "keys (default: a new secret one, recorded with the keys)",
    )
    parser.add_argument(
        "--topics",
        nargs="+",
        metavar="TOPIC",
        help="without a paper file, a question on each (default: the first eight)",
    )
    parser.add_argument("--title", help="the heading of each paper")
    parser.add_argument(
        "--overwrite", action="store_true", help="move an earlier exam in DIR to DIR/replaced"
    )
    parser.set_defaults(function="exam")
