"""`python -m lessontools` is the `lessontools` command."""

from lessontools.instructor.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
