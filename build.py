#!/usr/bin/env python3
"""`litepqc build`, from a checkout: ./build.py --board arty --build --load"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    python = Path(__file__).resolve().parent / ".venv/bin/python"
    if not python.exists() and find_spec("litepqc") is None:
        sys.exit("build.py: there is no .venv yet; run `make setup`")
    program = str(python) if python.exists() else sys.executable
    os.execv(program, [program, "-m", "litepqc.host", "build", *sys.argv[1:]])
