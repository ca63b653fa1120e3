import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def litepqc(tmp_path_factory):
    """Runs the installed command, checks its exit status, and gives the finished process."""
    scratch = tmp_path_factory.mktemp("release")

    def run(*words, stdin=b"", status=0, cwd=scratch):
        command = [Path(sys.executable).with_name("litepqc"), *map(str, words)]
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd, timeout=1500)
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return done

    return run
