"""The console's requests, values and error codes."""

import hashlib
import json
import re
import struct
from pathlib import Path

import pytest

from sw_tests.support import release_adapter

DIGESTS = json.loads(Path(__file__).with_name("console_digests.json").read_text())
SEED_BYTES = {"rlwe256": 32, "rlwe512": 32, "rlwe512r": 32, "mlkem512": 64, "mlkem768": 64, "mlkem1024": 64}
SABER = ("lightsaber", "saber", "firesaber")
OPERATIONS = ("keygen", "encrypt", "decrypt", "encaps", "decaps", "polymul", "hash")
OTHERS = ("info", "seed", "noise", "demo", "bench", "stats", "selftest", "wipe", "echo", "reboot", "help")
COINS = bytes(range(100, 132)).hex()


class Reply(dict):
    """The values, with the closing line as `end` and all before it as `text`."""

    def __init__(self, lines):
        super().__init__(line.split("=", 1) for line in lines[:-1] if re.match(r"\w+=", line))
        self.text, self.end = "\n".join(lines[:-1]), lines[-1]

    def ran_on(self, path):
        return bool(re.match(rf"ok cycles=[1-9]\d* path={path}\b", self.end))


@pytest.fixture(scope="module")
def ask(litepqc):
    """Boots the console, and gives the replies to some requests."""

    def run(*requests):
        replies, lines = [], []
        script = "".join(f"{request}\n" for request in requests).encode()
        for line in litepqc("console", stdin=script).stdout.decode().splitlines():
            lines.append(line)
            if re.match(r"ok$|ok |error ", line):
                replies.append(Reply(lines))
                lines = []
        assert len(replies) == len(requests)
        return replies

    return run


def round_trip(name):
    keygen = f"keygen set={name} seed={bytes(range(SEED_BYTES.get(name, 96))).hex()}"
    if name.startswith("rlwe"):
        message = bytes(range(32 if name == "rlwe256" else 64)).hex()
        return keygen, f"encrypt msg={message} coins={COINS}", "decrypt"
    return keygen, f"encaps coins={COINS}", "decaps"


def digests(keys, sent, received):
    values = {"pk": keys["pk"], "sk": keys["sk"], "ct": sent["ct"]}
    values["result"] = received["ss"] if "ss" in sent else received["msg"]
    return {name: hashlib.sha3_256(bytes.fromhex(value)).hexdigest() for name, value in values.items()}


@pytest.mark.parametrize(
    "names", [tuple(SEED_BYTES), pytest.param(SABER, marks=pytest.mark.full)], ids=["accelerated", "saber"]
)
def test_seeded_operations(ask, names):
    replies = ask(*(request for name in names for request in round_trip(name)))
    for i, name in enumerate(names):
        keys, sent, received = replies[3 * i : 3 * i + 3]
        assert digests(keys, sent, received) == DIGESTS[name], name
        assert sent.get("ss") == received.get("ss")
        assert ("warning" in keys) == (name in ("rlwe256", "rlwe512"))
        assert keys["pk"] == keys["pk"].lower()
        assert all(reply.ran_on(r"\w+" if name in SABER else "hw") for reply in (keys, sent, received))


def test_arguments_and_remembered_values(ask):
    text = r'text="a \"b\" \\ é"'
    stored = Path(__file__).with_name("stored")
    pk, sk, ct, ss = (
        (stored / f"mlkem512.{kind}").read_bytes().hex() for kind in ("pub.raw", "key.raw", "ct", "secret")
    )
    keys, _, plain, given, sent, received, *_, forgotten = ask(
        "keygen",
        f"encrypt {text} path=hw",
        "decrypt path=hw",
        f"DECAPS\tSet=ML-KEM-512 sk={sk.upper()} ct={ct} path=hw",
        f"encaps set=mlkem512 pk={pk} path=hw",
        "decaps",
        "wipe",
        "decaps set=mlkem512",
    )
    assert (len(keys["pk"]), len(keys["sk"]), "warning" in keys) == (2 * 928, 2 * 896, False)
    assert plain["text"] == 'a "b" \\ é'
    assert bytes.fromhex(plain["msg"]) == plain["text"].encode().ljust(64, b"\0")
    assert given["ss"] == ss
    assert sent["ss"] == received["ss"] != ss
    assert forgotten.end.startswith("error key: ")


def test_hashes_and_products(ask):
    def words(values):
        return struct.pack("<256H", *values).hex()

    a, c, x = [i * i % 3329 for i in range(256)], range(256), [0, 1] + [0] * 254
    shifted = [-a[-1] % 3329, *a[:-1]]
    product = f"polymul n=256 q=3329 a={words(a)} b={words(x)}"
    cases = [
        ("hash alg=sha3-256 data=", "digest", hashlib.sha3_256().hexdigest(), "hw"),
        ("hash alg=sha3-512 data=616263 path=hw", "digest", hashlib.sha3_512(b"abc").hexdigest(), "hw"),
        ("hash alg=shake128 data=616263 path=cpu", "digest", hashlib.shake_128(b"abc").hexdigest(32), "cpu"),
        ("hash alg=shake256 data=616263 len=200", "digest", hashlib.shake_256(b"abc").hexdigest(200), "hw"),
        (product, "d", words(shifted), "hw"),
        (f"{product} c={words(c)} path=hw", "d", words((shifted[i] + i) % 3329 for i in c), "hw"),
    ]
    for (request, name, value, path), reply in zip(cases, ask(*(case[0] for case in cases)), strict=True):
        assert reply[name] == value and reply.ran_on(path), request[:40]


def test_the_other_requests(ask):
    requests = ["info", "help", "seed data=00ff", "noise", "noise len=3", "stats", "stats on=1", "stats"]
    requests += [
        "hash alg=sha3-256 data= path=cpu",
        "stats on=0",
        "echo on=0",
        "echo",
        "selftest",
        "wipe",
        "reboot",
    ]
    replies = ask(*requests)
    info, listing, _, noise, short, before, _, after, measured, _, _, echo, *_ = replies
    assert [reply.end for reply in replies if reply is not measured] == ["ok"] * (len(requests) - 1)
    assert (info["profile"], info["multiplier"], info["max_line"]) == ("default", "ntt", "32768")
    assert info["version"] and info["compiler"] and int(info["clock_hz"]) > 0
    assert info["sets"].split(",")[:9] == [*SEED_BYTES, *SABER]
    assert all(name.startswith(("rlwe", "mlkem")) or name in SABER for name in info["sets"].split(","))
    assert set(info["accelerated"].split(",")) >= set(SEED_BYTES)
    assert set(info["accelerated_rings"].split(",")) >= {"256:7681", "512:12289", "256:3329"}
    assert set(info["rings"].split(",")) >= {"256:7681", "512:12289", "256:3329", "256:8192"}
    assert set(re.findall(r"\w+", listing.text)) >= {*OPERATIONS, *OTHERS}
    assert (len(bytes.fromhex(noise["samples"])), len(bytes.fromhex(short["samples"]))) == (256, 3)
    assert (before["on"], after["on"], echo["on"]) == ("0", "1", "0")
    assert int(measured["stack"]) > 0 and measured["permutations"] == "1"


@pytest.mark.full
def test_the_requests_that_run_both_paths(ask):
    demo, bench = ask("demo", "bench set=rlwe256")
    assert (demo.end, bench.end) == ("ok", "ok")
    assert demo.text and "rlwe256" in bench.text


def test_error_codes(ask):
    zeros, ones = "00" * 416, "ff" * 416
    cases = {
        "nosuchrequest": "syntax",
        "keygen nosuchname=1": "syntax",
        "keygen set=saber set=saber": "syntax",
        "keygen seed=0": "syntax",
        "keygen seed=zz": "syntax",
        "keygen path=nowhere": "syntax",
        'encrypt text="open': "syntax",
        "hash alg=sha3-256": "syntax",
        "noise len=x": "syntax",
        "echo on=2": "syntax",
        "keygen set=nosuchset": "unsupported",
        "bench set=nosuchset": "unsupported",
        "hash alg=md5 data=": "unsupported",
        "polymul n=2 q=5 a=00000000 b=00000000": "unsupported",
        "encaps set=rlwe512r": "unsupported",
        "decrypt set=mlkem768": "unsupported",
        "keygen set=saber path=hw": "unsupported",
        "keygen seed=00": "length",
        "keygen seed=": "length",
        "hash alg=shake128 data= len=0": "length",
        "noise len=4097": "length",
        "encaps set=mlkem768": "key",
        f"encrypt set=rlwe256 pk={'ff' * 448} text=hi": "key",
        f"decrypt set=rlwe256 sk={zeros}": "ciphertext",
        f"decrypt set=rlwe256 sk={zeros} ct={ones * 2}": "ciphertext",
        f"polymul n=256 q=3329 a={'ff' * 512} b={'00' * 512}": "range",
    }
    for (request, code), reply in zip(cases.items(), ask(*cases), strict=True):
        assert reply.end.startswith(f"error {code}: ") and not reply.text, (request[:60], reply.end)


@pytest.mark.full
def test_the_longest_line(ask):
    longest, longer = ask("wipe".ljust(32768), "wipe".ljust(32769))
    assert longest.end == "ok" and longer.end.startswith("error too-long: ")


@pytest.mark.parametrize("code", ["entropy", "hardware"])
def test_error_codes_of_a_faulty_machine(code):
    (line,) = release_adapter.faulty_console(code, "keygen")
    assert line.startswith(f"error {code}: ")
