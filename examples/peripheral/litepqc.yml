profile: compact   # The smallest coprocessor, whose simulator is the quickest to build.
soc: hardware.py
