"""Key and ciphertext files: their formats, their checks, and what the commands on them share; see docs/keys.md."""
