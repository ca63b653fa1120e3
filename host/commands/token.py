"""`litepqc token`: looking after a token and its keys."""

import argparse
from collections.abc import Callable

from litepqc.host import device, files, flags
from litepqc.host.device.token import Token
from litepqc.host.errors import Failure, UsageError
from litepqc.host.files import Guard, Output
from litepqc.host.keys import formats, pin, session, soundness, tokens
from litepqc.host.keys.material import AnySet, FormatError, Material
from litepqc.host.measure.bench import token as bench
from litepqc.host.measure.reports.tables import table
from litepqc.host.pkcs11 import module
from litepqc.soc.software import token_protocol


def _given(*names: str | None) -> list[str]:
    return [name for name in names if name is not None]


def _info(args: argparse.Namespace) -> None:
    with tokens.connect(args) as token:
        values = token.info.values | {"label": tokens.shown(token.info["label"])}
    for name in ("label", "serial", "version", "state", "cause", "tries", "keys", "capacity"):
        if name in values:
            print(f"{name}: {tokens.shown(values[name].encode())}")


def _init(args: argparse.Namespace) -> None:
    label = tokens.label(args.label, token_protocol.MAX_TOKEN_LABEL_BYTES)
    with tokens.connect(args) as token:
        if not args.force and token.info.values.get("keys") != "0":
            raise Failure("the token has keys; use --force to destroy them")
        if not args.force and token.info.values.get("cause", "").startswith("storage"):
            cause = token.info.values["cause"].partition(": ")[2]
            raise Failure(f"the token cannot read its keys: {cause}. Use --force to destroy them")
        token.request("init", pin=pin.new(args.pin_file, "--pin-file"), label=label, force=int(args.force))


def _pin(args: argparse.Namespace) -> None:
    Guard(args, _given(args.pin_file, args.new_pin_file))
    with tokens.connect(args) as token:
        tokens.require_ready(token)
        token.request("pin", pin=pin.current(args.pin_file), new=pin.new(args.new_pin_file, "--new-pin-file"))


def _list(args: argparse.Namespace) -> None:
    with tokens.connect(args) as token:
        entries = token.entries()
    for entry in entries:
        columns = (f"{entry.number:>3}", f"{entry.set:9}", f"{entry.origin:9}", f"{entry.id.hex():40}")
        print(*columns, tokens.shown(entry.label), sep="  ")


def _require_token_set(s: AnySet) -> None:
    if s.name not in token_protocol.SETS:
        raise UsageError(f"a token keeps ML-KEM and ML-DSA keys, and none for {s.name}")


def _keygen(args: argparse.Namespace) -> None:
    _require_token_set(args.set)
    label, outputs = tokens.label(args.label), [Output(name) for name in _given(args.pub_file)]
    guard = Guard(args, _given(args.pin_file), outputs)
    with tokens.connect(args) as token:
        tokens.log_in(token, args.pin_file)
        pk = token.request("keygen", set=args.set.name, label=label)["pk"]
    guard.write(dict.fromkeys(outputs, formats.write(tokens.public_key(args.set.name, pk))))


def _store_seed(token: Token, key: Material, label: bytes) -> None:
    """Damage to a seed shows only in the public key that it gives, so a damaged one is taken out again."""
    reply = token.request("import", set=key.set.name, label=label, seed=key.seed)
    try:
        soundness.check_seed_gave(key, reply["pk"])
    except FormatError:
        token.request("delete", key=int(reply.values["key"]))
        raise


def _import(args: argparse.Namespace) -> None:
    label = tokens.label(args.label)
    Guard(args, _given(args.key_file, args.passphrase_file, args.pin_file))
    key = session.load_private_key(args)
    with session.blaming(args.key_file):
        if key.set.name not in token_protocol.SETS:
            raise FormatError(
                f"holds a key for {key.set.name}, but a token keeps only ML-KEM and ML-DSA keys"
            )
        if not key.seed:
            raise FormatError("holds an expanded key without its seed, and a token keeps only seeds")
    with tokens.connect(args) as token, session.blaming(args.key_file):
        tokens.log_in(token, args.pin_file)
        _store_seed(token, key, label)


def _delete(args: argparse.Namespace) -> None:
    label = None if args.number else tokens.label(args.label)
    with tokens.connect(args) as token:
        number = tokens.find(token, label).number if label else args.number
        tokens.log_in(token, args.pin_file)
        token.request("delete", key=number)


def _module(_: argparse.Namespace) -> None:
    print(module.path())


def _bench(args: argparse.Namespace) -> None:
    in_milliseconds = {name: (f"{name.title()}, ms", "{:.1f}") for name in ("mean", "worst", "target")}
    print(table(bench.measure(args.runs), {"operation": "Operation", **in_milliseconds, "met": "Result"}))


def _parser() -> argparse.ArgumentParser:
    parser = flags.Parser(prog="litepqc token", description="Look after a token and its keys.")
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def add(run: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        action = actions.add_parser(run.__name__.removeprefix("_"), help=summary, description=description)
        action.set_defaults(run=run, force=False)
        return action

    def on_a_port(run: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        action = add(run, summary)
        device.add_token_arguments(action)
        return action

    def with_pin(run: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        action = on_a_port(run, summary)
        tokens.add_pin_argument(action)
        return action

    on_a_port(_info, "show the token's label, serial number and state")
    on_a_port(_list, "show each key's number, set, origin, PKCS#11 ID and label")

    action = with_pin(_init, "set the PIN of a new token, or start again")
    action.add_argument("--label", required=True, metavar="TEXT", help="the token's name")
    action.add_argument("--force", action="store_true", help="destroy the keys that it has")

    tokens.add_pin_argument(with_pin(_pin, "change the PIN"), "--new-pin-file", "new PIN")

    action = with_pin(_keygen, "make a key inside the token")
    action.add_argument("--set", required=True, type=device.any_set, help=", ".join(token_protocol.SETS))
    action.add_argument("--label", required=True, metavar="TEXT", help="the key's name")
    action.add_argument("--pub", metavar="FILE", dest="pub_file", help="the public key to write")
    files.add_arguments(action)

    action = with_pin(_import, "store a private key from a file")
    action.add_argument("--key", required=True, metavar="FILE", dest="key_file", help="a key that has a seed")
    action.add_argument("--label", required=True, metavar="TEXT", help="the key's name")
    action.add_argument("--passphrase-file", metavar="FILE", help="its first line opens an encrypted --key")
    action.add_argument("--set", type=device.any_set, help="the parameter set, which a raw seed needs")

    which = with_pin(_delete, "destroy a key").add_mutually_exclusive_group(required=True)
    which.add_argument("--label", metavar="TEXT", help="the key's name")
    which.add_argument("--number", type=flags.positive, metavar="N", help="for a damaged key, which has none")

    add(_module, "print the path of the PKCS#11 module, which is built on first use")

    action = add(_bench, "time a simulated token, with the Arty's line and flash")
    about = "of each operation (default: %(default)s)"
    action.add_argument("--runs", type=flags.positive, default=5, metavar="N", help=about)
    return parser


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    args.run(args)
