profile: compact
soc: hardware.py
ram_kib: 160
