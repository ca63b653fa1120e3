"""`litepqc params`: a set's sizes, and how often it decrypts wrongly or must try again to sign."""

import argparse
import math
import sys

from litepqc.host import device
from litepqc.model.schemes.base import SHARED_SECRET_BYTES, ParameterSet
from litepqc.model.schemes.mldsa import MldsaSet
from litepqc.model.schemes.rlwe_failures import RESOLUTION
from litepqc.model.sets import SETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "set", type=device.any_set, metavar="SET", help="a set's name, or rlwe:N:Q:SIGMA for your own"
    )


def _how_often(rate: float) -> str:
    if rate < RESOLUTION:
        return f"below 2^{math.log2(RESOLUTION):.0f} of messages"
    if rate < 1e-4:
        return f"2^{math.log2(rate):.1f} of messages, at most"
    return f"{100 * rate:.2f}% of messages, at most" if rate < 1 else "up to every message"


def _sizes(s: ParameterSet | MldsaSet, own: dict[str, int]) -> dict[str, object]:
    sizes = {"public key": s.pk_bytes, "private key": s.sk_bytes} | own
    return {"set": s.name, "n": s.ring.n, "q": s.ring.q} | {
        name: f"{size} bytes" for name, size in sizes.items()
    }


def _rows(s: ParameterSet | MldsaSet) -> dict[str, object]:
    if isinstance(s, MldsaSet):
        rows = _sizes(s, {"signature": s.sig_bytes, "seed": s.seed_bytes})
        return rows | {"attempts": f"{s.mean_attempts} for a signature, on average"}
    payload = {"shared secret": SHARED_SECRET_BYTES} if s.is_kem else {"message": s.msg_bytes}
    rows = _sizes(s, {"ciphertext": s.ct_bytes, "seed": s.seed_bytes} | payload)
    if s.failure_rate is not None:
        rows["failure rate"] = _how_often(s.failure_rate)
    if s.name not in SETS:
        rows["security"] = "not estimated for a custom set"
    return rows


def run(args: argparse.Namespace) -> None:
    s = args.set
    for name, value in _rows(s).items():
        print(f"{name:<15}{value}")
    if isinstance(s, ParameterSet) and s.warning:
        print(f"warning: {s.warning}", file=sys.stderr)
