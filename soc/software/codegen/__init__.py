"""What is generated from the Python: the C headers and the reference page."""
