"""A companion of LiteX that is missing or of another age. Each case breaks the locked packages as such a one does."""

import subprocess
import sys

import pytest
from cryptography.hazmat.primitives import serialization

from sw_tests.soc.boot import private_key
from sw_tests.soc.support import PATIENCE

# LiteX from git has dropped this name, which the released litex-boards imports for the Arty.
NO_XADC = "import litex.soc.cores.xadc as xadc; del xadc.XADC"
# It also gives LiteSPI's PHY arguments that the released one does not take.
OLD_PHY = "import litespi.phy.generic as generic; generic.LiteSPIPHY = lambda pads, flash: None"

SMALL = "--profile compact --build --no-compile"
KEYED = "--boot-key boot.pub --build --no-compile-gateware"


def without(package):
    return f"sys.modules[{package!r}] = None"


def build(folder, damage, flags):
    key = private_key().public_key()
    pem = key.public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    (folder / "boot.pub").write_bytes(pem)
    program = f"import sys; {damage}; from litepqc.host import cli; sys.exit(cli.main())"
    command = [sys.executable, "-c", program, "build", *flags.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.parametrize(
    ("damage", "flags"),
    [
        (NO_XADC, f"--board ulx3s {SMALL}"),
        (without("litepcie"), f"--board arty {SMALL}"),
        (without("litex_boards"), f"--board sim {SMALL}"),
    ],
    ids=["the Arty's target", "LitePCIe", "litex-boards"],
)
def test_a_command_does_not_fail_for_what_only_another_board_needs(tmp_path, damage, flags):
    result = build(tmp_path, damage, flags)
    assert result.returncode == 0, result.stderr
    assert list(tmp_path.glob("build/*/gateware/*.v"))


@pytest.mark.parametrize(
    ("damage", "flags", "message"),
    [
        (NO_XADC, f"--board arty {SMALL}", "with the checkout of litex-boards on PYTHONPATH"),
        (OLD_PHY, f"--board ulx3s {KEYED}", "with the checkout of LiteSPI on PYTHONPATH"),
        (without("litex_boards"), f"--board kc705 {SMALL}", "litex-boards is not installed"),
        (without("litedram"), f"--board arty {SMALL}", "LiteDRAM is not installed"),
        (without("litespi"), f"--board sim {KEYED}", "LiteSPI is not installed"),
    ],
    ids=["old litex-boards", "old LiteSPI", "no litex-boards", "no LiteDRAM", "no LiteSPI"],
)
def test_a_companion_that_a_command_needs_is_named(tmp_path, damage, flags, message):
    result = build(tmp_path, damage, flags)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert message in line
