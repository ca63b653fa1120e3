"""Building the loader, and the ROM that holds it with a key. Private to LitePQC."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path

from litex.tools import litex_term

from litepqc.gateware.config import Config, ConfigError
from litepqc.soc.software import firmware
from litepqc.soc.system.boot import hardware, image
from litepqc.soc.system.boot.image import BootKey
from litepqc.toolchain import cache

INSTALL = b"\x10"
"""Ends an upload, in place of the jump of LiteX's protocol, and has the image written to the flash."""

_CPU_PATH_RAM_BYTES = 20 * 1024
"""What a loader that verifies on the CPU needs of the RAM, beyond image.LOADER_RAM_BYTES."""
_PLATFORM = ("flash.c", "entropy.c", "device/records.c", "device/secret.c")
_SETTINGS = ("set", "signature_bytes", "min_version")
"""The words between the loader and the key, as in struct boot_settings."""


def check(config: Config, key: BootKey) -> None:
    """Raise ConfigError unless this build can verify with the key."""
    if key.set not in config.signature_sets:
        raise ConfigError(f"the boot key is for {key.set.name}, which this build lacks; use --profile nist")


def firmware_limit(config: Config, ram_bytes: int, with_cpu_path: bool = False) -> int:
    """The bytes of firmware that the loader takes. It has the CPU path anyway if the coprocessor cannot verify."""
    return image.most_firmware_bytes(ram_bytes - _CPU_PATH_RAM_BYTES * (with_cpu_path or not config.signers))


def header(ram_bytes: int, most_firmware_bytes: int) -> str:
    """generated/pqc_boot.h. The constants of the upload's protocol are litex_term's own."""
    codes = ("cmd_abort", "cmd_load", "cmd_jump", "ack_success", "ack_crcerror", "ack_unknown")
    values = {
        "BOOT_RAM_ORIGIN": firmware.RAM_ORIGIN,
        "BOOT_RAM_BYTES": ram_bytes,
        "BOOT_MAX_FIRMWARE_BYTES": most_firmware_bytes,
        "BOOT_IMAGE_CAPACITY": most_firmware_bytes + image.MOST_OVERHEAD,
        "BOOT_INSTALL": ord(INSTALL),
        "SFL_MAGIC_REQ": json.dumps(litex_term.sfl_magic_req.decode()),
        "SFL_MAGIC_ACK": json.dumps(litex_term.sfl_magic_ack.decode()),
        **{f"SFL_{name.upper()}": ord(getattr(litex_term, f"sfl_{name}")) for name in codes},
    }
    return "".join(["#pragma once\n", *(f"#define {name} {value}\n" for name, value in values.items())])


def build(
    include: Path, config: Config, flags: Sequence[str] = (), ram_bytes: int = firmware.RAM_BYTES
) -> Path:
    """The cached folder of the loader, as `firmware.build` makes one. It zeroes `ram_bytes`, and holds no key.

    flags:  For tests. With any, the loader keeps the CPU path.
    """
    has_cpu_path = bool(flags) or not config.signers
    most = firmware_limit(config, ram_bytes, has_cpu_path)
    constants = cache.folder_with("headers", "generated/pqc_boot.h", header(ram_bytes, most))
    program = firmware.Build(
        include,
        [*firmware.units("boot"), *(firmware.SOURCES / "platform" / name for name in _PLATFORM)],
        flags=["-DPQC_SETS=0", f"-DPQC_WITH_CPU={has_cpu_path:d}", *flags],
        source_flags=[
            *firmware.SMALL_FLAGS,
            f"-I{constants}",
            f"-Wl,--defsym=ROM_ORIGIN={hardware.ROM_ORIGIN:#x}",
            f"-Wl,--defsym=IMAGE_CAPACITY={most + image.MOST_OVERHEAD}",
        ],
        platform=[firmware.SOURCES / "platform/string.c"],
        script=firmware.SOURCES / "boot/loader.ld",
        ram_bytes=ram_bytes,
    )
    return firmware.build(program)


def settings(key: BootKey) -> bytes:
    values = {"set": key.set.id, "signature_bytes": key.set.sig_bytes, "min_version": key.min_version}
    return struct.pack(f"<{len(_SETTINGS)}I", *(values[name] for name in _SETTINGS)) + key.public


def rom(built: Path, key: BootKey) -> bytes:
    """The contents of the ROM."""
    contents = (built / "firmware.bin").read_bytes() + settings(key)
    return contents + bytes(-len(contents) % hardware.ROM_STEP_BYTES)
