"""Stop the build, before any page is written, unless every file that it publishes is public."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from lessontools.course.branding import read_brand
from tools import handouts
from tools.building import listed_pages
from tools.notebooks import ROOT
from tools.site.privacy.policy import PublishingPolicy

_CODE_SUFFIXES = {".py", ".js", ".css", ".html", ".xml", ".jinja"}
_HEADING = "\nThe site was not built, since it would publish something private or unknown."
_ADVICE = (
    "Remove each link to these files, or move them out of the book. If students may have one, "
    "copy the line below it into _config.yml, under a top-level key `public_files:`."
)


class PublishedFile(NamedTuple):
    """`route` says how it reaches the site. `is_source` is as for `inspect_file`."""

    path: Path
    route: str
    is_source: bool = False


def _validate_files(app: Sphinx, files: Iterable[PublishedFile]) -> None:
    # Jupyter Book would print two tracebacks before the message of any other exception.
    try:
        policy = PublishingPolicy(Path(app.srcdir))
    except ValueError as error:
        raise SystemExit(f"\n{error}") from None
    unique_files = {(file.path, file.is_source): file for file in files}
    errors = [
        f"{policy.format_path(path)}, {route}, {reason}"
        for path, route, is_source in unique_files.values()
        if path.is_file() and (reason := policy.explain_refusal(path, is_source))
    ]
    if errors:
        raise SystemExit("\n".join([_HEADING, *errors, _ADVICE]))


def _list_files(path: Path) -> list[Path]:
    return [path, *path.rglob("*", recurse_symlinks=True)]  # Sphinx follows links


def _list_published_files(app: Sphinx, env: BuildEnvironment) -> Iterator[PublishedFile]:
    """Yield each file other than a page whose content reaches the site."""
    root, config = Path(app.srcdir), app.config
    for page in sorted(env.found_docs):
        # Sphinx records links, downloads, images, includes and `:file:` options here.
        paths = [root / name for name in env.dependencies.get(page, ())]
        if handout := handouts.hand_out(Path(env.doc2path(page))):
            paths += [handout.path.parent / name for name in handouts.data_files(handout)]
        for path in sorted(paths):
            is_page = env.path2doc(os.path.normpath(path)) in env.found_docs
            yield PublishedFile(path, f"which {page} links to or uses", is_page)
    settings = [*config.html_static_path, *config.html_extra_path, *config.templates_path]
    for setting in filter(None, [*settings, config.html_favicon, read_brand(root).logo]):
        for path in _list_files(root / setting):
            yield PublishedFile(path, "which the site serves", path.suffix in (".js", ".css"))
    yield PublishedFile(ROOT / "README.md", "which is in the package's wheel", is_source=True)
    for path in _list_files(ROOT / "lessontools"):
        if "__pycache__" not in path.parts and not path.name.startswith("."):
            is_code = path.suffix in _CODE_SUFFIXES
            yield PublishedFile(path, "which is in the package's wheel", is_code)


def _validate_pages(app: Sphinx, env: BuildEnvironment, outdated: list[str]) -> None:
    # Sphinx skips a listed page that lies outside the book, and reports only that it is missing.
    root = Path(app.srcdir)
    pages = sorted({*env.found_docs, *listed_pages(root)})
    paths = (root / (page + suffix) for page in pages for suffix in app.config.source_suffix)
    _validate_files(app, (PublishedFile(path, "which _toc.yml lists", True) for path in paths))
    for page in set(pages) - env.found_docs:
        if (path := root / f"{page}.ipynb").is_file() and handouts.hand_out(path):
            raise SystemExit(f"\nOnly book/ and labs/ are published. Move {page}.ipynb into book/.")


def _validate_assets(app: Sphinx, env: BuildEnvironment) -> None:
    _validate_files(app, _list_published_files(app, env))


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", _validate_pages, priority=0)
    app.connect("env-updated", _validate_assets, priority=900)
