"""The release's number, and the name of a build: that number and a fingerprint of the files.

A build is what pip sees as the version, so it replaces the package after any change to a quiz, a
check or the code, with no number for anyone to raise. setuptools runs this file by itself.
"""

from hashlib import sha256
from pathlib import Path

__version__ = "0.2.0"

PACKAGE = Path(__file__).parent
# Read on import, so it stays true of the running code if pip then installs another build.
# In a checkout it is empty.
__build__ = next(
    (p.stem.partition("-")[2] for p in PACKAGE.parent.glob("lessontools-*.dist-info")), ""
)


def build_of_files() -> str:
    fingerprint = sha256()
    for name in sorted(file.relative_to(PACKAGE).parts for file in PACKAGE.rglob("*[!~]")):
        file = PACKAGE.joinpath(*name)
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in name):
            content = file.read_bytes().replace(b"\r\n", b"\n")  # as git may leave it on Windows
            fingerprint.update("/".join(name).encode() + sha256(content).digest())
    return f"{__version__}+b{fingerprint.hexdigest()[:8]}"  # pip would drop a leading zero
