"""A command's files: bounded reads, and the guard that every output passes."""

from litepqc.host.files.guard import Guard, Output, add_arguments
from litepqc.host.files.streams import (
    LIMIT,
    STREAM,
    Name,
    in_pieces,
    read,
    read_whole,
    reporting,
    title,
    write_stdout,
)

__all__ = [
    "LIMIT",
    "STREAM",
    "Guard",
    "Name",
    "Output",
    "add_arguments",
    "in_pieces",
    "read",
    "read_whole",
    "reporting",
    "title",
    "write_stdout",
]
