"""The command line of the benchmark, and what it chooses to time."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from litepqc.host import device, flags
from litepqc.host.device.client import Client, Reply
from litepqc.host.errors import Failure, UsageError
from litepqc.host.files import STREAM, Guard, Output
from litepqc.host.measure.bench import calls, plain, signing, size, targets
from litepqc.host.measure.bench.timing import Timer
from litepqc.host.measure.reports import benchmark, charts
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import ParameterSet, SignatureSet
from litepqc.model.schemes.mldsa import MldsaSet
from litepqc.model.sets import SETS, SIGNATURE_SETS
from litepqc.soc import profiles
from litepqc.toolchain.tools import progress

FORMAT = 1

AnySet = ParameterSet | SignatureSet


def add_arguments(parser: flags.Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--set",
        dest="sets",
        action="append",
        type=_sets,
        metavar="SET",
        help="a set, several with commas, or all; repeatable (default: those that the build accelerates)",
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the operations, as SVG")
    parser.add_argument("--path", choices=("hw", "cpu"), help="time only this path")
    parser.add_argument("--runs", type=flags.positive, default=3, help="runs of each (default: %(default)s)")
    parser.add_argument(
        "--calls", action="store_true", help="instead, give the cycles and stack of every public C function"
    )
    parser.add_check(_refuse_flags_beside_calls)
    device.add_arguments(parser)


def _refuse_flags_beside_calls(args: argparse.Namespace) -> None:
    if args.calls:
        reason = "does not go with --calls, which makes each call once, in a simulated firmware of its own"
        flags.refuse(args, ["--port", "--baud", "--plot", "--trace", "--runs"], reason)


def _sets(text: str) -> list[AnySet]:
    return list(SETS.values()) if text == "all" else [device.any_set(name) for name in text.split(",")]


def _spelt_out(chosen: Sequence[AnySet], present: Sequence[AnySet]) -> list[AnySet]:
    """Each set once. `all` names the built-in ones before the build is known, and brings its other sets too.

    A console that signs has room for only some of the built-in ones, and there `all` means what it has.
    """
    if not set(chosen) >= set(SETS.values()):
        return list(dict.fromkeys(chosen))
    named = [s for s in chosen if s.name not in SETS] if _signing(present) else chosen
    return list(dict.fromkeys([*named, *present]))


def _signing(sets: Sequence[AnySet]) -> list[MldsaSet]:
    return [s for s in sets if isinstance(s, MldsaSet)]


def _encrypting(sets: Sequence[AnySet]) -> list[ParameterSet]:
    return [s for s in sets if isinstance(s, ParameterSet)]


def _listed(info: Reply, encrypting: str, signing: str) -> list[AnySet]:
    """The sets in two lines of `info`. A build without ML-DSA lacks the second."""
    signers = info.items(signing) if signing in info.values else []
    return [*device.sets_in(info.items(encrypting)), *(s for n, s in SIGNATURE_SETS.items() if n in signers)]


def _require_present(sets: Sequence[AnySet], present: Sequence[AnySet]) -> None:
    if missing := [s.name for s in sets if s not in present]:
        raise Failure(f"this build has no {', '.join(missing)}; load another build")


def _paths(only: str | None, accelerated: bool) -> list[str]:
    return [path for path in ("hw", "cpu") if only in (None, path) and (accelerated or path == "cpu")]


def _require_accelerated(sets: Sequence[AnySet], accelerated: Sequence[AnySet]) -> None:
    if slow := [s.name for s in sets if s not in accelerated]:
        raise Failure(
            f"this build does not accelerate {', '.join(slow)}; leave out --path hw, or use another --profile"
        )


def measure(client: Client, chosen: Sequence[AnySet], only: str | None, runs: int) -> dict[str, Any]:
    """The report, less its plain calls, code sizes and targets. With no sets chosen, what the build accelerates."""
    info = client.request("info")
    if "token" in info.values:
        raise Failure(f"{client.name} is a token, and bench needs the console; load a build without --token")
    accelerated = _listed(info, "accelerated", "accelerated_signature_sets")
    fast_rings = [profiles.parse_ring(text) for text in info.items("accelerated_rings")]
    present = _listed(info, "sets", "signature_sets")
    sets = _spelt_out(chosen, present) or accelerated
    _require_present(sets, present)
    if only == "hw":
        _require_accelerated(sets, accelerated)
    rings: list[Ring] = list(
        dict.fromkeys([s.ring for s in _encrypting(sets)] + ([] if chosen else fast_rings))
    )
    # Two operands must fit a line, in hex.
    rings = [ring for ring in rings if 4 * ring.n * ring.word_bytes < int(info.values["max_line"])]

    timer, rows, signatures, products = Timer(client, runs), [], [], []
    client.request("stats", on=1)
    permutation = timer.permutation()
    for s in _encrypting(sets):
        with progress(f"Timing {s.name}"):
            rows += timer.scheme(s, _paths(only, s in accelerated), permutation)
    for signer in _signing(sets):
        with progress(f"Timing {signer.name}"):
            signatures += signing.rows(timer, signer, _paths(only, signer in accelerated), permutation)
    for ring in rings:
        with progress(f"Timing the product in {ring}"):
            products.append(timer.product(ring, _paths(only, ring in fast_rings)))
    client.request("stats", on=0)
    client.request("wipe")
    described = {name: info.values[name] for name in ("version", "profile", "multiplier", "compiler")}
    return described | {
        "clock_hz": int(info.values["clock_hz"]),
        "coprocessor_clock_hz": int(info.values["coprocessor_clock_hz"]),
        "runs": runs,
        "permutation_cycles": permutation,
        "operations": rows,
        "signatures": signatures,
        "products": products,
    }


def _run_calls(args: argparse.Namespace, chosen: list[AnySet]) -> None:
    """By default every accelerated set, and on the CPU, which is slow to simulate, one of each scheme."""
    profile = profiles.from_arguments(args)
    config = profile.config
    encrypting = config.listed_sets if config.signature_sets else config.known_sets
    present: list[AnySet] = [*encrypting, *config.signature_sets]
    accelerated: list[AnySet] = [*config.accelerated, *config.signers]
    chosen = _spelt_out(chosen, present)
    _require_present(chosen, present)
    if config.insecure_lfsr:
        raise UsageError("--calls checks its results against SHAKE's samples; leave out --insecure-lfsr")
    if args.path == "hw":
        _require_accelerated(chosen, accelerated)
    sets = {
        "hw": [s for s in chosen or accelerated if s in accelerated],
        "cpu": chosen or [*calls.first_of_each_scheme(encrypting), *config.signature_sets[:1]],
    }
    paths = [path for path in sets if args.path in (None, path)]
    rows = calls.measure(
        profile,
        {path: _encrypting(sets[path]) for path in paths},
        args.timeout or device.SIMULATOR_TIMEOUT,
        {path: _signing(sets[path]) for path in paths},
    )
    results = {"format": FORMAT, "profile": profile.name, "calls": rows}
    print(json.dumps(results, indent=1) if args.json else benchmark.calls(results))


def run(args: argparse.Namespace) -> None:
    guard = Guard(args, outputs=[Output(name) for name in (STREAM, args.plot) if name])
    chosen = [s for group in args.sets or [] for s in group]
    device.include_sets(args, *chosen)
    if args.calls:
        _run_calls(args, chosen)
        return
    if args.plot:
        charts.require()
    with device.connect(args) as client:
        results = measure(client, chosen, args.path, args.runs)
    # A board's firmware is not at hand to be measured.
    profile = None if args.port else profiles.from_arguments(args)
    if profile:
        plain.measure(profile, results, args.timeout or device.SIMULATOR_TIMEOUT)
    code = size.rows(profile, results["operations"]) if profile else []
    results = {"format": FORMAT, "device": args.port or "litex_sim"} | results | {"code": code}
    if profile:
        config = profile.config
        results["targets"] = targets.judge(results, config.butterflies, config.keccak and config.dma)
    else:
        results["targets"] = targets.judge(results)
    print(json.dumps(results, indent=1) if args.json else benchmark.text(results))
    if args.plot:
        if not results["operations"] + results["signatures"]:
            raise Failure("no operation was timed, so there is nothing to draw; choose a --set")
        guard.write({Output(args.plot): charts.svg(charts.cycles_by_operation(results))})
