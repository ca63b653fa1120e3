"""Compiling only what has changed, and where a user's objects are kept."""

import os
import stat
from pathlib import Path

import pytest

from litepqc.soc import profiles
from litepqc.soc.sim import build
from litepqc.soc.software import application, incremental
from litepqc.soc.software.settings import Settings
from litepqc.toolchain import cache
from litepqc.toolchain.errors import BuildError


class Project:
    """A firmware in a folder whose name a makefile and a shell would both misread."""

    def __init__(self, tmp_path, monkeypatch):
        self.folder, self.output = tmp_path / "-my $(app), #1; 'x'=", tmp_path
        self.include = build.design(profiles.named()) / "include"
        self.compiled, self.after_compiling, run = [], lambda: None, incremental.run_compiler

        def noting(command, folder):
            done = run(command, folder)
            if "-c" in command:
                self.compiled.append(command[command.index("-c") + 1].name)
                self.after_compiling()
            return done

        monkeypatch.setattr(incremental, "run_compiler", noting)
        self.write("main.c", "extern const char text[]; int main(void) { return text[0]; }")
        self.write("text.c", '#include "sub/text.h"\nconst char text[] = TEXT;')
        self.write("late/sub/text.h", '#define TEXT "first text"')
        (self.folder / "early").mkdir()

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text + "\n")

    def build(self, *cflags):
        """The names of the files that were compiled."""
        self.compiled.clear()
        settings = Settings(include=(self.folder / "early", self.folder / "late"), cflags=cflags)
        application.build(self.include, self.folder, self.output, settings)
        self.image = (self.output / "firmware.bin").read_bytes()
        return sorted(self.compiled)

    def kept(self):
        return b"".join(file.read_bytes() for file in (self.folder / incremental.FOLDER).iterdir())


@pytest.fixture
def project(tmp_path, monkeypatch):
    return Project(tmp_path, monkeypatch)


def test_an_edit_of_one_file_in_a_hundred_compiles_one(project):
    for number in range(98):
        project.write(f"f{number}.c", f"int f{number}(void) {{ return {number}; }}")
    assert len(project.build()) == 100
    assert project.build() == []
    project.write("f7.c", "int f7(void) { return -1; }")
    assert project.build() == ["f7.c"]


def test_a_header_counts_by_its_contents_and_not_its_date(project):
    project.build()
    header = project.folder / "late/sub/text.h"
    then = header.stat().st_mtime_ns
    project.write("late/sub/text.h", '#define TEXT "other text"')
    os.utime(header, ns=(then, then))
    assert project.build() == ["text.c"] and b"other text" in project.image
    header.touch()
    assert project.build() == []


def test_a_new_header_that_hides_another_is_noticed(project):
    project.build()
    project.write("early/sub/text.h", '#define TEXT "nearer text"')
    assert project.build() == ["text.c"] and b"nearer text" in project.image
    (project.folder / "early/sub/text.h").unlink()
    assert project.build() == ["text.c"] and b"first text" in project.image


def test_a_file_that_the_assembler_includes_is_noticed(project):
    (project.folder / "text.c").unlink()
    project.write("text.S", '.section .rodata\n.global text\ntext: .incbin "my key.bin"')
    for key, compiled in (("old key", ["main.c", "text.S"]), ("new key", ["text.S"]), ("new key", [])):
        project.write("my key.bin", key)
        assert project.build() == compiled and key.encode() in project.image


def test_a_file_that_is_saved_during_the_build_is_compiled_again(project):
    project.after_compiling = lambda: (
        "text.c" in project.compiled and project.write("text.c", "char text[2];")
    )
    project.build()
    project.after_compiling = lambda: None
    assert project.build() == ["text.c"] and b"first text" not in project.image


def test_other_flags_compile_everything_and_stay_text(project):
    project.write("late/sub/text.h", "")
    for text in ("$(touch x) `touch x`; $HOME *", "it's > here"):
        assert project.build(f'-DTEXT="{text}"') == ["main.c", "text.c"]
        assert text.encode() in project.image


def test_a_file_that_does_not_compile_is_not_replaced_by_its_old_object(project):
    project.build()
    project.write("text.c", "wrong")
    for _ in range(2):
        with pytest.raises(BuildError, match="did not build"):
            project.build()


def test_objects_are_private_stay_out_of_the_cache_and_go_with_their_source(project):
    work = project.folder / incremental.FOLDER
    work.mkdir(0o755)
    project.build()
    assert b"first text" in project.kept()
    assert stat.S_IMODE(work.stat().st_mode) == 0o700 and (work / ".gitignore").read_text() == "*\n"
    assert {stat.S_IMODE(file.stat().st_mode) for file in work.glob("*.o")} == {0o600}
    assert not list(cache.root().glob("*/*/text-*"))

    (project.folder / "text.c").unlink()
    project.write("other.c", "const char text[2];")
    project.build()
    assert b"first text" not in project.kept()


def test_a_link_in_place_of_the_folder_of_objects_is_left_alone(project, tmp_path):
    elsewhere = Path(tmp_path, "elsewhere")
    elsewhere.mkdir()
    (project.folder / incremental.FOLDER).symlink_to(elsewhere)
    project.build()
    assert b"first text" in project.image and not list(elsewhere.iterdir())
