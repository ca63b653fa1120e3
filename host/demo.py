"""`litepqc demo`: one message through the SoC, on both paths."""

import argparse
import os

from litepqc.host import device
from litepqc.host.client import Client, Reply
from litepqc.host.errors import Failure, UsageError
from litepqc.model.sets import DEFAULT_SET, RLWE_SETS, SEED_BYTES, RlweSet

_OPERATIONS = ("keygen", "encrypt", "decrypt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="Hello from LitePQC", metavar="TEXT", help="the message")
    device.add_arguments(parser)


def _check_length(message: bytes, limit: int) -> None:
    if len(message) > limit:
        raise UsageError(f"TEXT may be at most {limit} bytes, not {len(message)}")


def _round_trip(client: Client, s: RlweSet, path: str, block: bytes, seed: bytes) -> list[Reply]:
    return [
        client.request("keygen", set=s.name, path=path, seed=seed[:SEED_BYTES]),
        client.request("encrypt", path=path, msg=block, coins=seed[SEED_BYTES:]),
        client.request("decrypt", path=path),
    ]


def _excerpt(data: bytes) -> str:
    return f"{data[:16].hex()}... ({len(data)} bytes)"


def run(args: argparse.Namespace) -> None:
    message = os.fsencode(args.text)
    _check_length(message, max(s.msg_bytes for s in RLWE_SETS))
    with device.connect(args) as client:
        info = client.request("info")
        accelerated = info.items("accelerated")
        s = max(RLWE_SETS, key=lambda s: (s.name in accelerated, s.name == DEFAULT_SET))
        _check_length(message, s.msg_bytes)
        block, seed = message.ljust(s.msg_bytes, b"\0"), os.urandom(2 * SEED_BYTES)
        where = f"on {args.port}" if args.port else "in litex_sim"
        print(f"LitePQC {info.values['version']} {where}, profile {info.values['profile']}, set {s.name}\n")
        paths = ["hw", "cpu"] if s.name in accelerated else ["cpu"]
        trips = {paths[0]: _round_trip(client, s, paths[0], block, seed)}
        keys, sealed, opened = trips[paths[0]]
        text = opened["msg"].rstrip(b"\0").decode(errors="backslashreplace")
        print(f"message     {message.decode(errors='backslashreplace')}")
        print(f"public key  {_excerpt(keys['pk'])}\nciphertext  {_excerpt(sealed['ct'])}")
        print(f"decrypted   {text}\n", flush=True)
        trips |= {path: _round_trip(client, s, path, block, seed) for path in paths[1:]}
        client.request("wipe")

    if [reply.values for reply in trips["cpu"]] != [reply.values for reply in trips[paths[0]]]:
        raise Failure("the coprocessor and the CPU gave different bytes")
    if s.reliable and opened["msg"] != block:
        raise Failure("the message came back changed")
    print(f"{'cycles':<10}{'CPU alone':>12}{'coprocessor':>14}{'speed-up':>10}")
    for i, operation in enumerate(_OPERATIONS):
        slow = trips["cpu"][i].cycles
        row = f"{operation:<10}{slow:>12,}"
        if "hw" in trips:
            row += f"{trips['hw'][i].cycles:>14,}{slow / trips['hw'][i].cycles:>9.1f}x"
        print(row)
    if "hw" in trips:
        print("\nBoth paths gave the same keys, ciphertext and message.")
    else:
        print("\nThis build does not accelerate R-LWE; litepqc bench shows what it does.")
    if not s.reliable:
        print(f"Warning: {opened.values['warning']}.")
