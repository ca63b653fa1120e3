"""Commands that share the cache, and commands that are killed."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from litepqc.soc import profiles
from litepqc.soc.sim import build
from litepqc.soc.software import firmware
from litepqc.toolchain import cache, packages, tools
from litepqc.toolchain.errors import BuildError
from sw_tests.soc.support import PATIENCE, PROBE, alive, descendants
from sw_tests.support.waiting import eventually

# Builds an entry with a tool that runs until the file `go` exists.
SLOW_BUILD = """
from litepqc.toolchain import cache
from litepqc.toolchain import tools
def fill(folder):
    script = 'echo >>builds; echo half >"$0"; until [ -e go ]; do sleep 0.05; done; echo all >"$0"'
    tools.run(["sh", "-c", script, folder / "x"])
print((cache.cached("slow", 1, fill) / "x").read_text(), end="")
"""
SIMULATE = f"""
import sys
import tempfile
from litepqc.soc import profiles
from litepqc.soc import sim
with sim.Simulator(profiles.named(), sources=[{str(PROBE)!r}]) as simulator:
    print(simulator.read({PATIENCE}).hex(), flush=True)
    simulator.write(b"S" * 3000)
    sys.stdin.read()
"""


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path / "a cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "a cache"


@contextmanager
def python(program):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def kill_with_all_below(process, name):
    """Kill only `process`, once it has started the program `name`, and see that nothing outlives it."""
    eventually(lambda: name in descendants(process.pid).values())
    below = descendants(process.pid)
    process.kill()
    eventually(lambda: not any(map(alive, below)))


def test_two_commands_build_once(empty_cache):
    with python(SLOW_BUILD) as first:
        eventually(Path("builds").exists)
        with python(SLOW_BUILD) as second:
            assert "Waiting for another command" in second.stderr.readline()
            Path("go").touch()
            assert [p.communicate(timeout=PATIENCE)[0] for p in (first, second)] == ["all\n"] * 2
    assert Path("builds").read_text() == "\n"


def test_a_waiting_command_takes_over_from_a_killed_one(empty_cache):
    with python(SLOW_BUILD) as first:
        eventually(lambda: list(empty_cache.glob("slow/*/x")))
        with python(SLOW_BUILD) as second:
            assert "Waiting for another command" in second.stderr.readline()
            kill_with_all_below(first, "sleep")
            Path("go").touch()
            assert second.communicate(timeout=PATIENCE)[0] == "all\n"
    assert [file.read_text() for file in empty_cache.glob("slow/*/x")] == ["all\n"]


def test_the_wait_for_a_command_that_never_finishes_ends(empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0.2)
    with python(SLOW_BUILD):
        eventually(Path("builds").exists)
        with pytest.raises(BuildError, match="resume it or end it"):
            cache.cached("slow", 1, pytest.fail)


def test_a_tool_that_is_killed_takes_its_children_along(tmp_path):
    with pytest.raises(BuildError, match="status 137"):
        tools.run(["sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $! >child; kill -KILL $$"], tmp_path)
    eventually(lambda: not alive(int((tmp_path / "child").read_text())))


def test_a_failed_build_leaves_no_entry(empty_cache):
    with pytest.raises(BuildError, match="sh failed with status 3:\nwhy"):
        cache.cached("kind", 1, lambda folder: tools.run(["sh", "-c", "touch x; echo why; exit 3"], folder))
    assert not list(empty_cache.glob("kind/*/"))


def test_entries_unused_for_a_month_are_pruned(empty_cache):
    old, used = (cache.cached("kind", key, lambda folder: None) for key in (1, 2))
    for entry in (old, used):
        os.utime(entry, (0, 0))
    cache.cached("kind", 2, pytest.fail)
    cache.cached("kind", 3, lambda folder: None)
    assert (old.exists(), used.exists()) == (False, True)


def test_a_cache_that_cannot_be_written_is_named(empty_cache):
    empty_cache.touch()
    with pytest.raises(BuildError, match="set LITEPQC_CACHE"):
        cache.cached("kind", 1, pytest.fail)


def test_no_home_folder_is_needed_with_a_cache_of_ones_own(empty_cache, monkeypatch):
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert cache.cached("kind", 1, lambda folder: None).parent == empty_cache / "kind"
    monkeypatch.delenv("LITEPQC_CACHE")
    with pytest.raises(BuildError, match=r"no home folder.*set LITEPQC_CACHE"):
        cache.root()


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        (0o1777, [0o1777, 0o666, 0o755, 0o644, 0o755]),
        (0o755, [0o755, 0o644, 0o755, 0o644, 0o755]),
        (0o700, [0o700, 0o600, 0o700, 0o600, 0o700]),
    ],
)
def test_other_users_get_what_the_top_folder_allows(empty_cache, request, top, expected):
    def fill(folder):
        (folder / "data").touch(0o600)
        (folder / "program").touch(0o700)

    empty_cache.mkdir()
    empty_cache.chmod(top)
    umask = os.umask(0o077)
    request.addfinalizer(lambda: os.umask(umask))
    entry = cache.cached("kind", 1, fill)
    made = [entry.parent, entry.with_suffix(".lock"), entry, entry / "data", entry / "program"]
    assert [path.stat().st_mode & 0o7777 for path in made] == expected


FULL_DISK = r"\Acannot write the cache [^\n]*: No space left on device; set LITEPQC_CACHE to another folder\Z"


@pytest.mark.parametrize(
    "fill",
    [
        lambda folder: Path("/dev/full").write_text("x"),
        lambda folder: tools.run([sys.executable, "-c", "open('/dev/full', 'wb', 0).write(b'x')"]),
    ],
    ids=["here", "in a tool"],
)
def test_a_full_disk_is_one_line(empty_cache, fill):
    with pytest.raises(BuildError, match=FULL_DISK):
        cache.cached("kind", 1, fill)


def test_what_was_built_on_a_full_disk_is_not_kept(empty_cache, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda dir: Path("/dev/full").open("wb"))  # noqa: SIM115
    with pytest.raises(BuildError, match=FULL_DISK):
        cache.cached("kind", 1, lambda folder: (folder / "short").touch())
    assert not list(empty_cache.glob("kind/*/"))


def test_two_simulators_run_at_once_and_die_with_their_commands():
    with python(SIMULATE) as first, python(SIMULATE) as second:
        for process in (first, second):
            assert process.stdout.readline() == "07\n"
        for process in (first, second):
            kill_with_all_below(process, "Vsim")


def test_the_same_hardware_gives_the_same_verilog(tmp_path, monkeypatch):
    usual = build.design(profiles.named())
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path))
    renamed = build.design(profiles.Profile("renamed", profiles.PROFILES["default"]))
    files = [cache.contents(sorted((design / "gateware").iterdir())) for design in (usual, renamed)]
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("file", "stale"),
    [
        ("gen/fhdl/verilog.py", {"design"}),
        ("build/sim/core/sim.c", {"design", "runtime"}),
        ("soc/cores/cpu/vexriscv/irq.h", {"design", "objects"}),
    ],
)
def test_two_trees_of_litex_with_one_version_are_told_apart(tmp_path, monkeypatch, file, stale):
    def keys():
        found = {}
        monkeypatch.setattr(cache, "cached", lambda kind, inputs, _: found.update({kind: repr(inputs)}))
        build.design(profiles.named()), build.runtime(), firmware.console(tmp_path / "include").library()
        return found

    before, folder = keys(), packages.folder
    checkout = shutil.copytree(folder("litex"), tmp_path / "litex")
    with (checkout / file).open("a") as source:
        source.write("\n")
    monkeypatch.setattr(packages, "folder", lambda name: checkout if name == "litex" else folder(name))
    assert {kind for kind, key in keys().items() if key != before[kind]} == stale


@pytest.mark.full
def test_a_simulator_killed_while_compiling_is_built_by_the_next_two(empty_cache):
    with python(SIMULATE) as process:
        eventually(lambda: list(empty_cache.glob("model/*/obj/fast0.cpp")))
        kill_with_all_below(process, "cc1plus")
    with python(SIMULATE) as first, python(SIMULATE) as second:
        outputs = [process.communicate(timeout=4 * PATIENCE) for process in (first, second)]
    assert [stdout for stdout, _ in outputs] == ["07\n"] * 2
    assert "".join(stderr for _, stderr in outputs).count("Building the simulator") == 1
    assert len(list(empty_cache.glob("model/*/"))) == 1


def test_an_entry_unpacked_from_an_old_archive_is_not_pruned_at_once(empty_cache):
    assert cache.cached("kind", 1, lambda folder: os.utime(folder, (0, 0))).is_dir()


def test_a_folder_with_one_file_is_named_by_its_path_and_text(empty_cache):
    files = [("generated/a.h", "1"), ("generated/a.h", "2"), ("b.h", "1"), ("generated/a.h", "1")]
    folders = [cache.folder_with("kind", name, text) for name, text in files]
    assert folders[0] == folders[-1] and len(set(folders)) == 3
    for folder, (name, text) in zip(folders, files, strict=True):
        assert (folder / name).read_text() == text
