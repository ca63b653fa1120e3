"""The Python packages that builds are made from. Private to LitePQC."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def folder(package: str) -> Path:
    """Where `import` would find it."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


@cache
def digest(tree: Path) -> str:
    """A hash of the files below a folder, for a cache's key. A version would not tell two checkouts apart."""
    total = hashlib.sha256()
    for file in sorted(tree.rglob("*")):
        if file.is_file() and file.parent.name != "__pycache__":
            total.update(bytes(file.relative_to(tree)) + b"\0" + hashlib.sha256(file.read_bytes()).digest())
    return total.hexdigest()
