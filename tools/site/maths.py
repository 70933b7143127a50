"""Typeset the built pages' formulas with MathJax, so that a reader's browser need not.

Each becomes HTML for the eye, beside MathML for screen readers.
"""

import json
import re
from html import unescape
from pathlib import Path

from sphinx.errors import SphinxError
from sphinx.util.osutil import relative_uri

from tools.site import assets, packages

# As Sphinx and the decks leave a formula: its element, perhaps an equation's number, and its TeX.
_FORMULA = re.compile(
    r'(?P<opening><(?P<tag>span|div) class="(?:amsmath )?math\b[^>]*>\s*'
    r'(?:<span class="eqno">.*?</span>)?)(?P<tex>\\[^<]*)(?=</(?P=tag)>)'
)
_FONTS = "FONT-FOLDER"


class FormulaError(SphinxError):
    category = "A formula cannot be typeset"


def _source(found: re.Match[str]) -> tuple[str, bool]:
    """A formula's TeX without its delimiters, and whether it has a line to itself."""
    tex = unescape(found["tex"]).strip()
    return tex[2:-2] if tex.startswith((r"\(", r"\[")) else tex, not tex.startswith(r"\(")


def _run_mathjax(sources: dict[str, list[tuple[str, bool]]]) -> dict[str, dict]:
    script = Path(__file__).with_name("typeset.cjs")
    output = packages.node(script, assets.folder("mathjax"), _FONTS, text=json.dumps(sources))
    return json.loads(output)


def _with_formulas(html: str, page: str, typeset: dict, sources: list[tuple[str, bool]]) -> str:
    formulas = dict(zip(sources, typeset["formulas"], strict=True))
    html = _FORMULA.sub(lambda found: found["opening"] + formulas[_source(found)]["html"], html)
    css = typeset["css"].replace(_FONTS, relative_uri(page, assets.MATHS_FONTS))
    return html.replace("</head>", f"<style>{' '.join(css.split())}</style></head>", 1)


def typeset_pages(site: Path, pages: list[str]) -> None:
    """Rewrite each of these HTML files that still holds TeX."""
    texts = {page: (site / page).read_text("utf-8") for page in pages}
    sources = {
        page: list(dict.fromkeys(map(_source, _FORMULA.finditer(html))))
        for page, html in texts.items()
        if _FORMULA.search(html)
    }
    results = _run_mathjax(sources) if sources else {}
    faults = [
        f"{page}: {formula['error']}, in ${tex}$"
        for page, typeset in results.items()
        for (tex, _), formula in zip(sources[page], typeset["formulas"], strict=True)
        if "error" in formula
    ]
    if faults:
        raise FormulaError("\n".join(faults))
    for page, typeset in results.items():
        (site / page).write_text(_with_formulas(texts[page], page, typeset, sources[page]), "utf-8")
