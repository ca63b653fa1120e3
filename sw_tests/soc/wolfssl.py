"""wolfSSL's source for the TLS example. It is under the GPL, so it is fetched and never committed."""

import os
import tempfile
from pathlib import Path

from litepqc.toolchain import cache, tools
from litepqc.toolchain.xc7 import debian

SERIES = "5.9"


def source_tree():
    """LITEPQC_WOLFSSL, or else the upstream archive of Debian unstable's package, without Debian's patches."""
    if chosen := os.environ.get("LITEPQC_WOLFSSL"):
        return Path(chosen).absolute()
    return cache.cached("wolfssl", SERIES, _fetch)


def _fetch(folder):
    """apt checks the archive against the release's signature, with a state of its own as in `debian.unpack`."""
    with tempfile.TemporaryDirectory() as name:
        state = Path(name)
        for part in ("empty", "state/lists/partial", "cache/archives/partial"):
            (state / part).mkdir(parents=True)
        (state / "state/status").touch()
        (state / "apt.conf").write_text(debian._SETTINGS)
        (state / "sources.list").write_text(
            f"deb-src [signed-by={debian.KEYRING}] {debian.mirror()} unstable main\n"
        )
        paths = [f"-o{setting}={state / path}" for setting, path in debian._PRIVATE_PATHS.items()]
        apt = ["apt-get", "-qq", "-c", state / "apt.conf", *paths]
        tools.run([*apt, "update"])
        tools.run([*apt, "source", "--download-only", "--tar-only", "wolfssl"], state)
        (archive,) = (file for file in state.glob("wolfssl_*.orig.tar.*") if file.suffix != ".asc")
        assert archive.name.startswith(f"wolfssl_{SERIES}."), (
            f"Debian has {archive.name}; set LITEPQC_WOLFSSL"
        )
        tools.run(["tar", "--extract", "--strip-components=1", "--no-same-owner", "--file", archive], folder)
