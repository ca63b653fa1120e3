"""Parameter sets, tables and reference arithmetic in plain Python. Private to LitePQC."""
