"""Put Python, its packages and the editor in the site, for a page to fetch when it needs them."""

import json
import re
import shutil
import zipfile
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote

from tools import repository
from tools.site import packages

HERE = Path(__file__).parent
PYODIDE_FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
]
# What lessontools imports that is plain Python: each module, and the pinned package that has it.
# The site serves these, one by one as they are imported. Pyodide's distribution lacks some.
PLAIN_PYTHON = {
    "bs4": "beautifulsoup4",
    "et_xmlfile": "et-xmlfile",
    "jinja2": "jinja2",
    "latex2mathml": "latex2mathml",
    "markdown_it": "markdown-it-py",
    "markupsafe": "markupsafe",
    "mdurl": "mdurl",
    "openpyxl": "openpyxl",
    "pygments": "pygments",
    "soupsieve": "soupsieve",
    "tqdm": "tqdm",
    "typing_extensions": "typing-extensions",
    "yaml": "pyyaml",
}
# The lock gives no sizes, so these are estimates in megabytes. Any other package counts as one.
ROUGH_SIZES = {
    "numpy": 3,
    "pandas": 5,
    "scipy": 14,
    "scikit-learn": 5,
    "matplotlib": 7,
    "pyarrow": 10,
}


@cache
def version() -> str:
    about = packages.installed("node_modules/pyodide/package.json")
    return json.loads(about.read_text("utf-8"))["version"]


def write(site: Path, mirror: str) -> None:
    folder = site / "_static" / "run"
    pyodide = folder / f"pyodide-{version()}"  # so that a browser's cache never mixes two
    pyodide.mkdir(parents=True, exist_ok=True)
    for name in PYODIDE_FILES:
        shutil.copyfile(packages.installed(f"node_modules/pyodide/{name}"), pyodide / name)
    (numpy,) = packages.installed("wheels").glob("numpy-*.whl")
    shutil.copyfile(numpy, folder / numpy.name)

    kernel = {file.relative_to(HERE / "python"): file for file in HERE.glob("python/*/*.py")}
    _zip(kernel, folder / "kernel.zip")
    plain = {module: _copy_package(name, folder) for module, name in PLAIN_PYTHON.items()}
    _bundle(folder)
    settings = {
        "pyodide": f"{pyodide.name}/",
        "numpy": numpy.name,
        "lessontools": f"../../{quote(repository.WHEEL)}",
        "plain": plain,
        "distribution": (mirror or f"https://cdn.jsdelivr.net/pyodide/v{version()}/full").rstrip(
            "/"
        )
        + "/",
        "roughSizes": ROUGH_SIZES,
        "ownSize": sum(file.stat().st_size for file in [*pyodide.iterdir(), numpy])
        + (site / repository.WHEEL).stat().st_size,
    }
    (folder / "settings.json").write_text(json.dumps(settings, indent=1), "utf-8")


def _copy_package(name: str, folder: Path) -> str:
    """An installed package's Python, tables and licence. Compiled speed-ups are optional."""
    package = distribution(name)
    files = {
        Path(file): Path(str(file.locate()))
        for file in package.files or []
        if ".." not in file.parts
        and (file.suffix in (".py", ".txt") or file.name.upper().startswith(("LICEN", "METADATA")))
    }
    archive = f"{name}-{package.version}.zip"
    _zip(files, folder / archive)
    return archive


def _zip(files: dict[Path, Path], target: Path) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in sorted(files.items()):
            archive.write(file, name)


def _bundle(folder: Path) -> None:
    """Plain scripts, not modules, since those also load from file://."""
    options = {
        "entryPoints": [str(HERE / "scripts" / f"{n}.js") for n in ("editor", "runner", "worker")],
        "outdir": str(folder),
        "nodePaths": [str(packages.installed("node_modules"))],
        "bundle": True,
        "minify": True,
        "target": "es2022",
        "metafile": True,
    }
    build = f"require('esbuild').buildSync({json.dumps(options)}).metafile.inputs"
    inputs = packages.node("--print", f"Object.keys({build}).join('\\n')")

    # Their licences ask to travel with them.
    notices = [f"Pyodide {version()}: MPL-2.0, with its source at github.com/pyodide/pyodide\n"]
    for name in sorted(set(re.findall(r"node_modules/((?:@[^/]+/)?[^/]+)", inputs))):
        for file in sorted(packages.installed(f"node_modules/{name}").glob("LICENSE*")):
            notices.append(f"{name}\n\n{file.read_text('utf-8')}")
    (folder / "LICENSES.txt").write_text("\n\n".join(notices), "utf-8")
