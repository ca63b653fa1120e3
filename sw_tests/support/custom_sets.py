"""Seeded R-LWE sets from the whole range that a user may ask for."""

import random

from litepqc.model.schemes import rlwe


def random_custom_set(seed):
    """As N:Q:SIGMA."""
    rng = random.Random(seed)
    n = rng.choice((256, 512, 1024))
    return f"{n}:{rng.choice(rlwe.custom_moduli(n))}:{rng.randint(1000, 5000) / 1000}"
