"""The schemes, each with its parameter sets. `model.sets` registers them."""
