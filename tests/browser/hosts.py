"""The places where an interactive has to live: a page, an iframe of its own, and JupyterLab.

`embed(code)` runs Python whose last line is an interactive, with `lt` imported, and returns a
locator of its root. A test that takes `embed` runs once in each host. `alone(interactive, ...)`
is the plain page by itself, and `lab` a notebook with a real kernel.
"""

import ast
import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import ExitStack

import nbformat
import pytest

import lessontools as lt

RUN_CELL = """async ([id, source]) => {
    jupyterapp.shell.activateById(id);
    while (jupyterapp.shell.currentWidget?.id !== id) await new Promise(requestAnimationFrame);
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.model.sharedModel.getCell(0).setSource(source);
    notebook.activeCellIndex = 0;
    await jupyterapp.commands.execute("notebook:run-cell");
}"""
# A stand-in for Colab's side: the frame follows its content up to 1,000 px, or the limit asked for.
COLAB_OUTPUT = """(body, html) => {
    let most = 1000;
    const fit = () => parent.postMessage(Math.min(most, body.parentNode.offsetHeight), "*");
    const setIframeHeight = (height, follows, {maxHeight}) => follows && fit((most = maxHeight));
    window.google = {colab: {output: {setIframeHeight}}};
    new ResizeObserver(fit).observe(body);
    body.append(document.createRange().createContextualFragment(html));
}"""
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}


def evaluate(code):
    """The value of the last line, as a notebook would show it."""
    *steps, last = ast.parse(code).body
    names = {"lt": lt}
    exec(compile(ast.Module(steps, []), "<cell>", "exec"), names)
    return eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    """One JupyterLab on loopback, with its own settings: its address, token and notebook folder."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    for name, values in LAB_SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    (home / "notebooks").mkdir()
    # The debugger logs an error if a notebook closes while it is still querying the kernel.
    page_config = {"disabledExtensions": {"@jupyterlab/debugger-extension": True}}
    (home / "config/labconfig").mkdir(parents=True)
    (home / "config/labconfig/page_config.json").write_text(json.dumps(page_config))
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LanguageServerManager.autodetect=False",
    ]
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=home / "notebooks",
            env=environment | {"JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + 120
        while not list(home.glob("runtime/jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.1)
        port = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["port"]
        yield f"http://127.0.0.1:{port}", token, home / "notebooks"
    finally:
        server.terminate()
        server.wait(60)


class Lab:
    """A notebook open in JupyterLab, on `page`."""

    def __init__(self, page, address, token, folder):
        self.page, self.address, self.token, self.folder = page, address, token, folder
        self.panels = []
        page.set_default_timeout(120_000)

    def open(self, name, cells):
        """Open a notebook that somebody else wrote, and which is therefore not trusted."""
        about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=about), self.folder / name)
        if self.page.url == "about:blank":
            self.page.goto(f"{self.address}/lab?reset&token={self.token}")
            self.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        panel = self.page.evaluate(
            """async (path) => {
                // JupyterLab 4.7 throws a script error if a notebook is opened with no kernel.
                const kernelPreference = {shouldStart: true, canStart: true};
                const {commands} = jupyterapp;
                const panel = await commands.execute("docmanager:open", {path, kernelPreference});
                jupyterapp.shell.collapseLeft();
                await panel.revealed;
                await panel.sessionContext.ready;
                await panel.sessionContext.session?.kernel.info;
                return panel.id;
            }""",
            name,
        )
        self.panels.append(panel)
        return self.page.locator(f"[id='{panel}']")

    def close(self):
        """Close the notebook that was opened last. Its kernel ends with the server."""
        find = "[...jupyterapp.shell.widgets('main')].find((panel) => panel.id === id)"
        self.page.evaluate(f"(id) => {find}.dispose()", self.panels.pop())

    def run(self, code):
        """Put this code in the first cell and run it. Gives a locator of the cell's outputs."""
        self.page.evaluate(RUN_CELL, [self.panels[-1], f"import lessontools as lt\n{code}"])
        outputs = self.page.locator(f"[id='{self.panels[-1]}'] .jp-OutputArea").first
        errors = outputs.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert errors.all_inner_texts() == []
        return outputs


@pytest.fixture(scope="package")
def lab(open_page, lab_server):
    """One page and one kernel for all browser tests. `lab.run(code)` runs a cell."""
    with open_page(viewport={"width": 1280, "height": 1100}) as page:
        lab = Lab(page, *lab_server)
        lab.open(f"shared-{secrets.token_hex(4)}.ipynb", [nbformat.v4.new_code_cell()])
        yield lab


@pytest.fixture
def alone(open_page, tmp_path):
    """`alone(one, another, color_scheme="dark")` puts them on a page, and gives their roots."""
    with ExitStack() as pages:

        def show(*interactives, **options):
            first, *others = interactives
            path = tmp_path / f"{secrets.token_hex(4)}.html"
            more = "".join(each._repr_html_() for each in others)
            before, _, after = first.page().rpartition("</main>")
            path.write_text(f"{before}{more}</main>{after}", "utf-8")
            page = pages.enter_context(open_page(**options))
            page.goto(path.as_uri())
            return page.locator("[data-lt]")

        yield show


def in_colab(page, interactive, width=1000):
    """As Colab does: a sandboxed frame for each output, filled after it has loaded."""
    page.set_content(
        f"<iframe title=output sandbox='allow-scripts allow-downloads' width={width} height=700 "
        "srcdoc='<!doctype html><html theme=light><body></body></html>'></iframe>"
        "<script>onmessage = ({data}) => (document.querySelector('iframe').height = data)</script>"
    )
    body = page.frame_locator("iframe").locator("body")
    body.evaluate(COLAB_OUTPUT, interactive._repr_html_())
    return body.locator("[data-lt]")


@pytest.fixture(params=["page", "iframe", "lab"])
def embed(request):
    def in_page(code):
        return request.getfixturevalue("alone")(evaluate(code))

    def in_iframe(code):
        return in_colab(request.getfixturevalue("page"), evaluate(code))

    def in_lab(code):
        return request.getfixturevalue("lab").run(code).locator("[data-lt]")

    def show(code):
        root = {"page": in_page, "iframe": in_iframe, "lab": in_lab}[request.param](code)
        root.locator(".lt-live").first.wait_for()
        return root

    return show
