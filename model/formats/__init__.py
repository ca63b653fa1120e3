"""How polynomials are written as bytes, and drawn from them."""
