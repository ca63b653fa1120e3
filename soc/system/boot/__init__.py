"""Signed boot: the image's format, the loader, and the ROM and flash that it needs. Private to LitePQC."""
