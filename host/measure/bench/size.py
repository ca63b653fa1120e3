"""The size of a firmware that holds one set on one path, and nothing else but its start-up code."""

import shutil
import tempfile
from pathlib import Path

from litepqc.host.measure.bench.timing import Row
from litepqc.model.schemes.base import ParameterSet
from litepqc.model.sets import find
from litepqc.soc.profiles import Profile
from litepqc.soc.sim import build
from litepqc.soc.software import firmware
from litepqc.soc.software.codegen.headers import headers


def _image_bytes(include: Path, s: ParameterSet, path: str) -> int:
    flags = [
        f"-DPQC_SETS={1 << s.id}",
        f"-DPQC_WITH_CPU={path == 'cpu':d}",
        f"-DSET={s.id}",
        f"-DENCRYPTS={not s.is_kem:d}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        if path == "cpu":
            include = Path(shutil.copytree(include, Path(folder, "include")))
            for name, text in headers(None, s).items():
                (include / "generated" / name).write_text(text)
        built = firmware.build(firmware.Build(include, [Path(__file__).with_name("one_set.c")], flags))
    return (built / "firmware.bin").stat().st_size


def rows(profile: Profile, operations: list[Row]) -> list[Row]:
    """A row for each set that was timed, with the paths that were."""
    include = build.design(profile) / "include"
    return [
        {"set": name}
        | {f"{path}_bytes": row[path] and _image_bytes(include, find(name), path) for path in ("cpu", "hw")}
        for name, row in {row["set"]: row for row in operations}.items()
    ]
