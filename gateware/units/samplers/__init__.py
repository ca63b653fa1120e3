"""Drawing polynomials from random bytes."""
