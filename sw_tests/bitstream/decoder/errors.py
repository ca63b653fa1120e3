"""The decoder's one error."""


class DecodeError(Exception):
    """The bitstream is faulty, or uses something that the decoder does not model."""
