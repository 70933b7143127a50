"""A small book served on loopback, a mirror beside it, and ways to use a cell as a student does."""

import hashlib
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import threading
import zipfile
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import nbformat
import pytest
import yaml
from filelock import FileLock
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tools.building import build_site, copy_config
from tools.notebooks import KERNEL, ROOT
from tools.site import packages
from tools.site.run import serve

SLOW = 120_000  # milliseconds, for whatever waits on Python
LAB = "labs/lab6-your-table"
WORKSHOP = "book/workshop/build-it-yourself"
PAGES = {
    "book/index": [
        "import numpy as np\n\nfrom lessontools import plain",
        "labels = list('aab')",
        "print('not needed')",
        "def twice(x):\n    return 2 * x",
        "print(twice(plain.gini(labels)).__round__(3))\nnp.arange(3)",
        "answer = ...",
    ],
    "book/needy": ["import pandas", "pandas.WHO"],
    "book/blank": ["import lessontools as lt", "pass", "pass"],
}

# The theme's own files take most of the CPU time of a page load. A test that is not about layout
# or accessibility is served empty ones.
THEME_ASSET = re.compile(
    r"/_static/(scripts/|styles/|vendor/|clipboard|copybutton|mystnb|pygments)"
)


class UnthemedHandler(serve.Handler):
    def do_GET(self):
        if THEME_ASSET.search(self.path):
            return answer(self, b"", "text/css" if ".css" in self.path else "text/javascript")
        return super().do_GET()


@contextmanager
def serving(folder, handler=serve.Handler):
    with serve.server(folder, handler=handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def write_book(source):
    config = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
    config["sphinx"]["config"]["pyodide_mirror"] = "mirror"
    copy_config(source)
    (source / "_config.yml").write_text(yaml.safe_dump(config))
    contents = [{"file": page} for page in [*PAGES, LAB, WORKSHOP][1:]]
    contents = {"format": "jb-book", "root": "book/index", "chapters": contents}
    (source / "_toc.yml").write_text(yaml.safe_dump(contents))
    for folder in ("book", "labs"):
        (source / folder).mkdir()
    shutil.copy(ROOT / f"{LAB}.ipynb", source / "labs")
    shutil.copytree(ROOT / "book/workshop", source / "book/workshop")
    for page, sources in PAGES.items():
        cells = [new_markdown_cell(f"# {page}"), *map(new_code_cell, sources)]
        cells[-1].outputs = [nbformat.v4.new_output("stream", text="as stored\n")]
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        nbformat.write(new_notebook(cells=cells, metadata=metadata), source / f"{page}.ipynb")


def fill_mirror(site):
    """The real NumPy, and stand-ins for pandas and what it needs. The site's lock is told so."""
    mirror = site / "mirror"
    mirror.mkdir()
    (path,) = site.glob("_static/run/pyodide-*/pyodide-lock.json")
    lock = json.loads(path.read_text("utf-8"))
    for name in ["numpy", "pandas", "python-dateutil", "pytz", "six", "tzdata"]:
        entry = lock["packages"][name]
        if name == "numpy":
            (wheel,) = packages.installed("wheels").glob("numpy-*")
            entry["file_name"] = wheel.name
            shutil.copy(wheel, mirror)
        else:
            with zipfile.ZipFile(mirror / entry["file_name"], "w") as wheel:
                code = "import numpy\nWHO = f'the stand-in, on {numpy.intp(0).nbytes * 8} bits'"
                wheel.writestr(f"{entry['imports'][0]}/__init__.py", code)
                if name == "tzdata":  # one zone, in the TZif format: a fixed offset of one hour
                    header = b"TZif" + bytes(16) + struct.pack(">6l", 0, 0, 0, 0, 1, 4)
                    zone = header + struct.pack(">lBB", 3600, 0, 0) + b"CET\0"
                    wheel.writestr("tzdata/zoneinfo/__init__.py", "")
                    wheel.writestr("tzdata/zoneinfo/CET", zone)
                about = f"{name.replace('-', '_')}-{entry['version']}.dist-info/METADATA"
                wheel.writestr(about, f"Name: {name}\nVersion: {entry['version']}\n")
        entry["sha256"] = hashlib.sha256((mirror / entry["file_name"]).read_bytes()).hexdigest()
    path.write_text(json.dumps(lock), "utf-8")


@pytest.fixture(scope="session")
def small_site(tmp_path_factory, worker_id):
    shared = tmp_path_factory.getbasetemp()
    shared = (shared if worker_id == "master" else shared.parent) / "small"
    with FileLock(shared.with_suffix(".lock")):
        if not (shared / "done").exists():
            write_book(shared / "source")
            fill_mirror(build_site(shared / "source", shared))
            (shared / "done").touch()
    return shared / "_build" / "html"


@pytest.fixture
def served(small_site):
    """`served.asked` lists the requests. A path that holds a key of `served.faults` meets it."""
    state = SimpleNamespace(asked=[], faults={})

    class Watching(UnthemedHandler):
        def do_GET(self):
            state.asked.append(self.path)
            fault = next((fault for part, fault in state.faults.items() if part in self.path), None)
            with suppress(ConnectionError):  # a page drops its other downloads when one fails
                fault(self) if fault else super().do_GET()

    with serving(small_site, Watching) as state.address:
        yield state


# pandas, scikit-learn and matplotlib for Pyodide are not installed, so for pages that need them
# this worker passes the kernel's calls to the same kernel in this machine's Python.
_RELAY = """
onmessage = async ({ data: { id, name, values } }) => {
  const bytesOf = async (file) => [...new Uint8Array(await file.arrayBuffer())];
  if (name === "putFile") values = [values[0].name, await bytesOf(values[0])];
  const body = JSON.stringify([name, values]);
  const lines = await (await fetch("/", { method: "POST", body })).json();
  const result = lines.pop();
  for (const event of lines) postMessage({ event });
  postMessage({ id, result });
};"""
_KERNEL = """
import json, sys
sys.modules["ipywidgets"] = None
from page_kernel import bridge
out = sys.stdout
call = bridge.start(lambda text: print(text, file=out))
for line in sys.stdin:
    print(call(line), "", sep="\\n", flush=True)
"""


@contextmanager
def serving_with_native_python(site, folder):
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tools/site/run/python")])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": paths}
    kernel = subprocess.Popen([sys.executable, "-c", _KERNEL], cwd=folder, env=environment, **pipes)

    class Relaying(serve.Handler):
        def do_GET(self):
            if not self.path.endswith("/run/worker.js"):
                return super().do_GET()
            return answer(self, _RELAY.encode(), "text/javascript")

        def do_POST(self):
            name, values = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if name == "putFile":
                (folder / values[0]).write_bytes(bytes(values[1]))
                name, values = "kernel", ["forget"]
            lines = ["null"]
            if name == "kernel":
                print(json.dumps(values), file=kernel.stdin, flush=True)
                lines = list(iter(lambda: kernel.stdout.readline().strip(), ""))
            answer(self, f"[{','.join(lines)}]".encode())

    with kernel, serving(site, Relaying) as address:
        try:
            yield address
        finally:
            kernel.kill()


def answer(handler, body, kind="application/octet-stream"):
    handler.send_response(200)
    handler.send_header("Content-Type", kind)
    handler.end_headers()
    handler.wfile.write(body)


def cells_of(page):
    return page.locator('[data-lt="cell"]').all()


def button(holder, name):
    return holder.get_by_role("button", name=name, exact=True)


def write(cell, code):
    if not cell.get_by_role("textbox").count():
        button(cell, "Edit").click()
    cell.get_by_role("textbox").press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def run(cell, code=None, agree=False):
    """Run a cell, with this code in it, and give its output once it has finished."""
    if code is not None:
        write(cell, code)
    button(cell, "Run").click()
    if agree:
        button(cell, "Download and run").click()
    return finished(cell)


def finished(cell):
    cell.page.wait_for_function("window.ltCells.runner")
    expect(button(cell, "Run")).to_be_visible(timeout=SLOW)
    return cell.locator(".cell_output")
