"""The supported boards. Private to LitePQC."""
