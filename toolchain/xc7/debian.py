"""Unpacking packages of another Debian release into a folder, without touching the system.

apt does the work, with a state of its own. So it reaches the mirror as it always does on this machine, and checks
every file against the release's signature.
"""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")

# The machine's hooks would clean its own cache or update its own databases, and its pins are for its release.
_SETTINGS = """
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Install;
#clear APT::Default-Release;
#clear AptCli::Hooks;
APT::Update::Error-Mode "any";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Languages "none";
"""
_PRIVATE_PATHS = {
    "Dir::Etc::sourcelist": "sources.list",
    "Dir::Etc::sourceparts": "empty",
    "Dir::Etc::preferences": "empty/preferences",
    "Dir::Etc::preferencesparts": "empty",
    "Dir::State": "state",
    "Dir::State::lists": "state/lists",
    "Dir::State::status": "state/status",
    "Dir::Cache": "cache",
    "Dir::Cache::archives": "cache/archives",
    "Dir::Log": "empty",
}


def mirror() -> str:
    """LITEPQC_DEBIAN_MIRROR, or else the mirror from which this machine gets Debian."""
    if chosen := os.environ.get("LITEPQC_DEBIAN_MIRROR"):
        return chosen
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Identifier: Packages", "Label: Debian"]
    for line in tools.run(query).splitlines():
        if line.endswith("/"):  # And not a warning.
            return line
    raise BuildError(
        "apt knows no Debian mirror: run `sudo apt-get update`, or set LITEPQC_DEBIAN_MIRROR to one"
    )


def unpack(release: str, packages: Sequence[str], folder: Path) -> None:
    """Unpack these packages, and all that they depend on down to the C library, into `folder`."""
    if not shutil.which("apt-get") or not KEYRING.is_file():
        raise BuildError(
            f"{packages[0]} comes from Debian, which needs apt-get and the package debian-archive-keyring"
        )
    with tempfile.TemporaryDirectory() as name:
        state = Path(name)
        for part in ("empty", "state/lists/partial", "cache/archives/partial"):
            (state / part).mkdir(parents=True)
        (state / "state/status").touch()  # Nothing counts as installed.
        (state / "apt.conf").write_text(_SETTINGS)
        (state / "sources.list").write_text(f"deb [signed-by={KEYRING}] {mirror()} {release} main\n")
        paths = [f"-o{setting}={state / path}" for setting, path in _PRIVATE_PATHS.items()]
        apt = ["apt-get", "-qq", "-c", str(state / "apt.conf"), *paths]
        try:
            tools.run([*apt, "update"])
            tools.run([*apt, "install", "--download-only", "--no-install-recommends", *packages])
        except BuildError as error:
            raise BuildError(f"cannot get {packages[0]} from Debian {release}: {error}") from None
        for package in sorted(state.glob("cache/archives/*.deb")):
            tools.run(["dpkg-deb", "--extract", package, folder])
