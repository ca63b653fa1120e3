"""Naming the companion of LiteX that is missing, or that does not work with the LiteX in use. Private to LitePQC.

LiteX's companions follow its git version without saying which one they need. A release of one beside a
checkout of the other fails somewhere inside them, with a traceback that does not tell the user what to do.
"""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from litepqc.toolchain import packages
from litepqc.toolchain.errors import BuildError

_PROJECTS = {
    "litex_boards": "litex-boards",
    "litedram": "LiteDRAM",
    "liteeth": "LiteEth",
    "litepcie": "LitePCIe",
    "litespi": "LiteSPI",
}
_SIGNS_OF_A_MISMATCH = (ImportError, NameError, AttributeError, TypeError)


@contextmanager
def using(package: str) -> Iterator[None]:
    """For a block that imports or calls this companion. Raises BuildError if it, or one that it uses, is unfit."""
    try:
        yield
    except _SIGNS_OF_A_MISMATCH as error:
        culprit = _culprit(error, package)
        project = _PROJECTS[culprit]
        if find_spec(culprit) is None:
            raise BuildError(
                f"{project} is not installed: run `make setup`, or put a checkout of it on PYTHONPATH"
            ) from error
        raise BuildError(
            f"the {project} in {packages.folder(culprit).parent} does not work with the LiteX in "
            f"{packages.folder('litex').parent} ({type(error).__name__}: {error}); take both from git, "
            f"with the checkout of {project} on PYTHONPATH, or both from their releases"
        ) from error


def _culprit(error: Exception, called: str) -> str:
    """The companion that lacked what was imported, or else the last one that ran."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, ImportError):
        modules.append(error.name or "")
    involved = [called, *(module.partition(".")[0] for module in modules)]
    return [package for package in involved if package in _PROJECTS][-1]
