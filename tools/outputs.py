"""Re-run the published notebooks, and fail if an output is not the one that is stored."""

import sys

import pytest

from tools.building import listed_files

if __name__ == "__main__":
    published = [str(file) for file in listed_files() if file.suffix == ".ipynb"]
    status = pytest.main([*sys.argv[1:], *published])
    if status:
        print("To store the new outputs: make refresh NOTEBOOKS=the/notebook.ipynb")
    sys.exit(status)
