"""Build a book from Python, for tests and benchmarks, and list the pages that it should have."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from sphinx_external_toc.api import FileItem, GlobItem
from sphinx_external_toc.parsing import parse_toc_yaml

from lessontools.course.branding import read_brand
from tools.notebooks import HOUSE_RULES_FOR_ALL, ROOT, under_house_rules


def listed_pages(root: Path = ROOT) -> list[str]:
    """The pages of `_toc.yml` in their order, and the course page, named as in `book/index`."""
    contents, brand = parse_toc_yaml(root / "_toc.yml"), read_brand(root)

    def from_here(page: str) -> Iterator[str]:
        yield page
        for item in (item for part in contents[page].subtrees for item in part.items):
            if isinstance(item, FileItem):
                yield from from_here(item)
            elif isinstance(item, GlobItem):
                files = sorted(root.glob(f"{item}.ipynb")) + sorted(root.glob(f"{item}.md"))
                yield from (file.relative_to(root).as_posix() for file in files)

    pages = [*from_here(contents.root.docname), "" if brand.course_address else brand.course_page]
    return list(dict.fromkeys(re.sub(r"\.(ipynb|md)$", "", page) for page in pages if page))


def listed_files(root: Path = ROOT) -> list[Path]:
    files = []
    for page in listed_pages(root):
        found = [file for kind in ("ipynb", "md") if (file := root / f"{page}.{kind}").exists()]
        if not found:
            raise ValueError(f"_toc.yml lists {page}, but there is no such notebook or .md file.")
        files.append(found[0])
    return files


def our_pages() -> list[str]:
    """The listed pages that our house rules apply to."""
    ours = under_house_rules()
    return [
        page for page in listed_pages() if ROOT / f"{page}.ipynb" in ours or HOUSE_RULES_FOR_ALL
    ]


def copy_config(book: Path) -> None:
    """Give a trial book this one's `_config.yml`, and the files that it names."""
    brand = read_brand(ROOT)
    page = ROOT / brand.course_page if brand.course_page and not brand.course_address else None
    for file in filter(None, [ROOT / "_config.yml", brand.logo, page]):
        (book / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, book / file.relative_to(ROOT))


def build_site(source: Path, output: Path) -> Path:
    """Build as `make book` does, with warnings as errors, and return the folder of HTML."""
    program = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    options = ["--warningiserror", "--keep-going", "--quiet", "--path-output", str(output)]
    done = subprocess.run(
        [*program, "build", *options, str(source)], cwd=ROOT, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"The book did not build cleanly:\n{done.stdout}{done.stderr}")
    return output / "_build" / "html"
