"""Moving bytes: to and from the system bus, and between units."""
