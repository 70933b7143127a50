"""What the site takes from npm, and the wheels that it serves to Pyodide.

`python tools/site/packages.py` installs them inside the virtual environment, as `make` does at
set-up. To add one, run `npm install --package-lock-only NAME` in this directory.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
HOME = Path(sys.prefix, "share", "book-site")


def installed(name: str) -> Path:
    """A file or folder that set-up fetched, such as "node_modules/pyodide"."""
    if not (HOME / name).exists():
        raise FileNotFoundError(f"{HOME / name} is missing. Run: python tools/site/packages.py")
    return HOME / name


def node(*arguments: str | Path, text: str | None = None) -> str:
    """Run Node, with `text` as its input, where `require` finds the pinned packages."""
    done = subprocess.run(
        ["node", *arguments],
        env=os.environ | {"NODE_PATH": str(installed("node_modules"))},
        input=text,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise RuntimeError(f"Node failed:\n{done.stderr!s}")
    return str(done.stdout)


def pyodide_lock() -> dict:
    """Pyodide's own list of its distribution: each package's file, version and needs."""
    return json.loads(installed("node_modules/pyodide/pyodide-lock.json").read_text("utf-8"))


def install() -> None:
    HOME.mkdir(parents=True, exist_ok=True)
    for name in ("package.json", "package-lock.json", ".npmrc"):
        shutil.copy(HERE / name, HOME)
    if subprocess.call(["npm", "ci", "--silent", "--loglevel=error"], cwd=HOME):
        sys.exit("npm could not install the site's packages. Set-up needs the network once.")

    info = pyodide_lock()["info"]
    shutil.rmtree(HOME / "wheels", ignore_errors=True)
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
    download += ["--platform", f"pyemscripten_{info['abi_version']}_wasm32"]
    download += ["--python-version", info["python"], "--dest", str(HOME / "wheels")]
    subprocess.run([*download, "--requirement", HERE / "browser-wheels.txt"], check=True)


if __name__ == "__main__":
    install()
