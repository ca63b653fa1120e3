"""Refusing firmware that is too large for the loader of the SoC that is being built.

A firmware.bin does not say whether its SoC's loader verifies on the CPU, which leaves less room. So only a build
knows the exact limit, and `litepqc image` does not.
"""

from pathlib import Path
from typing import Any

from litepqc.host.building.common import Contents
from litepqc.host.errors import Failure
from litepqc.soc.system.boot import image, loader


def _fault(contents: Contents, firmware_bytes: int) -> str | None:
    config = contents.profile.config
    most = loader.firmware_limit(config, contents.settings.ram_bytes)
    if contents.key is None or firmware_bytes <= most:
        return None
    why = "" if config.signers else ", since it verifies on the CPU"
    return f"is too large, by {firmware_bytes - most:,} bytes: this SoC's loader takes {most:,}{why}"


def check_image(contents: Contents, file: Path, data: bytes) -> None:
    """Raise Failure if the firmware in a sound image is too large."""
    if fault := _fault(contents, image.header_of(data).firmware_bytes):
        raise Failure(f"the firmware in {file} {fault}")


def check_firmware(contents: Contents, builder: Any) -> None:
    """Raise Failure if the firmware.bin that a build has written is too large, and remove it lest it be signed."""
    file = Path(builder.software_dir, "firmware/firmware.bin")
    if file.is_file() and (fault := _fault(contents, file.stat().st_size)):
        file.unlink()
        raise Failure(f"the firmware {fault}; {file.with_suffix('.map')} shows what takes the room")
