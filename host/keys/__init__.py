"""The commands that work on files, and the formats of those files; see docs/cli.md."""
