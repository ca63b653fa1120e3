"""The console's requests, their errors and the values that they remember."""

import hashlib
import random
import re
import unicodedata

import pytest

from litepqc.host.device.client import Client, DeviceError
from litepqc.model.formats.codings import pack
from litepqc.model.sets import SETS
from sw_tests.support import native

PK, SK, CT = "00" * 928, "00" * 896, "00" * 1792
BAD_PK, BAD_SK, BAD_CT = "ff" * 928, "ff" * 896, "ff" * 1792
POLY, COINS = "00" * 512, "00" * 32

# Each line has the fault named and, where it can, the faults that rank after it too.
ERRORS = [
    ("frobnicate set=nope", "syntax: unknown command 'frobnicate'"),
    ("keygen=1", "syntax: unknown command 'keygen=1'"),
    ("x" * 40, "syntax: unknown command '" + "x" * 36 + "...'"),
    ("keygen set=nope colour=red", "syntax: keygen takes no argument 'colour'"),
    ("keygen pk=00", "syntax: keygen takes no argument 'pk'"),
    ("keygen =00", "syntax: keygen takes no argument ''"),
    ("info path=hw", "syntax: info takes no argument 'path'"),
    ("keygen rlwe256", "syntax: word 2 is not name=value"),
    ("keygen set=nope SET=nope", "syntax: set is repeated"),
    ("polymul n=1 q=1 a= b= c= path=hw c= c= c= c=", "syntax: c is repeated"),
    ("polymul n=1 q=1 a=00", "syntax: polymul needs b="),
    ("hash alg=md5", "syntax: hash needs data="),
    ("seed", "syntax: seed needs data="),
    ("encrypt set=nope", "syntax: encrypt needs exactly one of msg= and text="),
    ('encrypt set=nope msg=00 text="a"', "syntax: encrypt needs exactly one of msg= and text="),
    ("keygen set=nope seed=0x00", "syntax: character 2 of seed is not a hex digit"),
    ("hash alg=md5 data=" + "00" * 9000 + "g", "syntax: character 18001 of data is not a hex digit"),
    ("keygen set=nope seed=000", "syntax: seed has an odd number of hex digits"),
    ('encrypt set=nope text="open', "syntax: the quote that opens text is never closed"),
    ('encrypt text="open\\"', "syntax: the quote that opens text is never closed"),
    ('encrypt text="' + "a" * 5000, "syntax: the quote that opens text is never closed"),
    ('encrypt text="a"b', "syntax: a quote is misplaced at character 4 of text"),
    ('keygen set="saber', "syntax: a quote is misplaced at character 1 of set"),
    ("polymul n=256 q=18446744073709551616 a= b=", "syntax: the number for q overflows"),
    ("hash alg=md5 data= len=" + "9" * 99, "syntax: the number for len overflows"),
    ("hash alg=shake128 data= len=-1", "syntax: len must be a decimal number"),
    ("hash alg=shake128 data= len=", "syntax: len must be a decimal number"),
    ("hash alg=sha3-256 data= len=32 path=hw", "syntax: sha3-256 takes no argument 'len'"),
    ("keygen set=nope path=gpu", "syntax: path is hw or cpu"),
    ("echo on=2", "syntax: on is 0 or 1"),
    ("keygen set=nope seed=00", "unsupported: there is no set 'nope'"),
    ("keygen set=", "unsupported: there is no set ''"),
    ("keygen set=rlwe512rr", "unsupported: there is no set"),
    ("keygen set=rlwe", "unsupported: there is no set"),
    ("bench set=nope", "unsupported: there is no set"),
    ("encrypt set=saber msg=00", "unsupported: saber has no encrypt"),
    ("decrypt set=mlkem512 sk=00", "unsupported: mlkem512 has no decrypt"),
    ("encaps pk=00", "unsupported: rlwe512r has no encaps"),
    ("decaps set=rlwe256", "unsupported: rlwe256 has no decaps"),
    ("keygen path=hw seed=00", "unsupported: this build does not accelerate rlwe512r"),
    ("hash alg=shake128 path=hw data= len=0", "unsupported: this build does not accelerate hashing"),
    ("polymul n=256 q=7681 path=hw a= b=", "unsupported: this build does not accelerate that ring"),
    ("hash alg=md5 data= len=0", "unsupported: alg is"),
    ("polymul n=256 q=7 a= b=", "unsupported: there is no ring 256:7"),
    ("polymul n=4294967552 q=7681 a= b=", "unsupported: there is no ring 4294967552:7681"),
    ("polymul n=256 q=4294974977 a= b=", "unsupported: there is no ring"),
    ("keygen seed=", "length: seed must be 32 bytes, not 0"),
    ("keygen set=saber seed=" + "00" * 64, "length: seed must be 96 bytes, not 64"),
    ("encrypt pk= text=a", "length: pk must be 928 bytes, not 0"),
    (f"encrypt pk={BAD_PK} msg=00", "length: msg must be 64 bytes, not 1"),
    ("encrypt text=a coins=00", "length: coins must be 32 bytes, not 1"),
    ('encrypt text="' + "é" * 32 + 'a"', "length: text may be at most 64 bytes, not 65"),
    ('encrypt text="' + "a" * 30000 + '"', "length: text may be at most 64 bytes, not 30000"),
    (f"decrypt sk={BAD_SK} ct={CT}00", "length: ct must be 1792 bytes, not 1793"),
    ("decrypt sk=" + "00" * 16000, "length: sk must be 896 bytes, not 16000"),
    ("hash alg=sha3-256 data=" + "00" * 4097, "length: data may be at most 4096 bytes, not 4097"),
    ("seed data=" + "00" * 4097, "length: data may be at most 4096 bytes"),
    ("hash alg=shake256 data= len=0", "length: len must be 1 to 4096, not 0"),
    ("hash alg=shake256 data= len=4097", "length: len must be 1 to 4096"),
    ("hash alg=shake256 data= len=4294967328", "length: len must be 1 to 4096"),
    (f"polymul n=256 q=7681 a={'ff' * 512} b={POLY} c=", "length: c must be 512 bytes, not 0"),
    ("encrypt text=a", "key: no pk= is given"),
    (f"decrypt ct={BAD_CT}", "key: no sk= is given"),
    (f"encrypt pk={BAD_PK} text=a", "key: pk has a coefficient of 12289 or more"),
    (f"decrypt sk={BAD_SK} ct={BAD_CT}", "key: sk has a coefficient out of range"),
    (f"decrypt sk={BAD_SK}", "key: sk has a coefficient out of range"),
    ("decaps set=mlkem512 sk=" + "00" * 1632, "key: the hash in sk"),
    (f"decrypt sk={SK}", "ciphertext: no ct= is given"),
    (f"decrypt sk={SK} ct={BAD_CT}", "ciphertext: ct has a coefficient of 12289 or more"),
    (f"polymul n=256 q=7681 a={POLY} b={POLY} c={pack([0] * 255 + [7681], 16).hex()}", "range: "),
    ("keygen", "entropy: the generator is unseeded"),
    (f"encrypt pk={PK} text=a", "entropy: the generator is unseeded"),
    ("encaps set=saber pk=" + "00" * 992, "entropy: the generator is unseeded"),
    ("demo", "entropy: the generator is unseeded"),
    ("noise", "entropy: this machine has no entropy source"),
]


@pytest.fixture(scope="module")
def unseeded(executable):
    with native.Process(executable, entropy="none") as process:
        yield Client(process, native.TIMEOUT)  # Which sends `seed`, and that must not count as seeding.


@pytest.mark.parametrize(("line", "error"), ERRORS, ids=[line[:40] for line, _ in ERRORS])
def test_the_first_error_that_applies_is_the_whole_reply(unseeded, line, error):
    (reply,) = unseeded.send(line.encode())
    assert reply.startswith(f"error {error}")
    assert unseeded.request("hash", alg="sha3-256", data=b"")["digest"] == hashlib.sha3_256().digest()


def code(console, command, **arguments):
    with pytest.raises(DeviceError) as caught:
        console.request(command, **arguments)
    return caught.value.code


def test_a_source_that_fails_later_stops_the_generator(executable):
    with native.Process(executable, entropy="dying") as process:
        console = Client(process, native.TIMEOUT)
        assert console.send(b"keygen") == ["error entropy: the entropy source failed its health test"]
        assert len(console.request("keygen", seed=bytes(32))["pk"]) == 928


def test_the_generator_never_repeats(executable):
    typed = b"seed data=00\nkeygen\nkeygen\n"
    keys = [key for _ in range(2) for key in re.findall(rb"pk=\w+", native.transcript(typed, executable))]
    assert len(set(keys)) == 4


def test_names_ignore_case_and_sets_ignore_hyphens(console):
    seed = "aB" * 64
    plain = console.send(f"keygen set=mlkem768 seed={seed.lower()}".encode())
    assert console.send(f"  KeyGen\tSEED={seed}   Set=ML-KEM-768 PATH=Cpu ".encode()) == plain
    assert re.fullmatch(r"pk=[0-9a-f]{2368} sk=[0-9a-f]{4800} ok cycles=1 path=cpu", " ".join(plain))


@pytest.mark.parametrize("name", SETS)
def test_a_round_trip_needs_no_hex(console, name):
    replies = [console.request("keygen", set=name, seed=bytes(SETS[name].seed_bytes))]
    if name.startswith("rlwe"):
        replies += [console.request("encrypt", text='"hello"', coins=bytes(32)), console.request("decrypt")]
        assert replies[2].values["text"] == "hello"
    else:
        replies += [console.request("encaps"), console.request("decaps")]
        assert replies[1]["ss"] == replies[2]["ss"] != bytes(32)
    assert ["warning" in reply.values for reply in replies] == [name in ("rlwe256", "rlwe512")] * 3


def test_supplied_values_are_remembered(console):
    keys = console.request("keygen")
    ct = console.request("encrypt", text="one")["ct"]
    console.request("wipe")
    console.request("decrypt", sk=keys["sk"], ct=ct)
    assert console.request("decrypt").values["text"] == "one"
    assert code(console, "encrypt", text="two") == "key"
    console.request("encrypt", pk=keys["pk"], text="two")
    console.request("encrypt", text="three")
    assert console.request("decrypt").values["text"] == "three"


def test_a_new_key_forgets_the_ciphertext_of_the_old_one(console):
    console.request("keygen", set="mlkem512")
    console.request("encaps")
    console.request("keygen")
    assert code(console, "decaps") == "ciphertext"


def test_failed_and_unrelated_requests_change_nothing(console):
    console.request("keygen")
    console.request("encrypt", text="kept")
    for line, error in ERRORS:
        if not re.match("entropy|key: no|ciphertext: no", error):  # Those would succeed here.
            assert console.send(line.encode())[0].startswith("error ")
    assert code(console, "decrypt", set="rlwe512") == "key"
    assert code(console, "encrypt", text="a", pk=b"") == "length"
    for command in ("bench", "selftest", "help", "info", "noise"):
        console.request(command)
    assert console.request("decrypt", set="rlwe512r").values["text"] == "kept"


def test_changing_the_set_forgets_the_rest(console):
    keys = console.request("keygen")
    console.request("encrypt", text="a")
    console.request("encrypt", set="rlwe512", pk=keys["pk"], text="b")
    assert console.send(b"decrypt") == ["error key: no sk= is given, and none is remembered for rlwe512"]
    assert code(console, "encrypt", set="rlwe512r", text="a") == "key"


@pytest.mark.parametrize("command", ["wipe", "reboot"])
def test_all_is_forgotten(console, command):
    console.request("keygen", set="saber")
    assert console.send(command.encode()) == ["ok"]
    assert code(console, "encaps", set="saber") == "key"
    assert len(console.request("keygen")["pk"]) == SETS["rlwe512r"].pk_bytes


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('""', ""),
        ("", ""),
        ("Word", "Word"),
        ('" Two  Words = ok "', " Two  Words = ok "),
        (r'"say \"hi\" \\"', 'say "hi" \\'),
        (r'"C:\new\\\t"', r"C:\new\\t"),
        ('"héllo € 😀"', "héllo € 😀"),
        ('"' + '\\"' * 64 + '"', '"' * 64),
        ('"pqc> "', "pqc> "),
    ],
)
def test_text_is_literal_and_padded(console, typed, meant):
    console.request("keygen")
    console.request("encrypt", text=typed)
    reply = console.request("decrypt")
    assert reply["msg"] == meant.encode().ljust(64, b"\0")
    assert reply.values.get("text") == (meant or None)


def test_text_is_shown_exactly_when_the_message_is_printable(console):
    rng = random.Random(2)
    leads = [0, 10, 0x1F, 0x20, 0x7E, 0x7F, 0x80, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xF0, 0xF1, 0xF4, 0xF5]
    seconds = [0, 0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0]
    messages = [bytes([a, b]) + b"\x80" * more for a in leads for b in seconds for more in range(3)]
    messages += [b"a" * 63 + b"\xc3", b"a" * 62 + b"\xc3\xa9", b"a\0a", rng.randbytes(64)]
    console.request("keygen")
    for message in messages:
        console.request("encrypt", msg=message.ljust(64, b"\0"), coins=bytes(32))
        text = message.rstrip(b"\0").decode(errors="surrogateescape")
        printable = text and not any(unicodedata.category(c) in ("Cc", "Cs") for c in text)
        assert console.request("decrypt").values.get("text") == (text if printable else None), message


def test_hash_at_its_limits(console):
    data = random.Random(3).randbytes(4096)
    longest = console.request("hash", alg="SHAKE256", data=data, len=4096)["digest"]
    assert longest == hashlib.shake_256(data).digest(4096)
    assert console.request("hash", alg="shake128", data=b"", len=1)["digest"] == hashlib.shake_128().digest(1)
    assert console.request("hash", alg="shake128", data=b"")["digest"] == hashlib.shake_128().digest(32)
    assert console.request("hash", alg="sha3-512", data=b"a")["digest"] == hashlib.sha3_512(b"a").digest()


def test_info(console):
    info = console.request("info")
    assert list(info.values)[:6] == ["version", "profile", "clock_hz", "multiplier", "sets", "accelerated"]
    assert info.items("sets") == list(SETS)
    assert info.items("accelerated") == []
    assert set(info.items("rings")) == {str(s.ring) for s in SETS.values()}
    assert info.values["max_line"] == "32768"


def test_free_text_requests(console):
    assert 'Decrypted "Hello from LitePQC".' in console.send(b"demo")
    assert [line.split()[0] for line in console.send(b"bench")[1:-1:3]] == list(SETS)
    assert len(console.send(b"bench set=Saber")) == 5
    assert len(console.request("noise", len=4096)["samples"]) == 4096


def test_the_manual_lists_every_request_and_argument(console):
    manual = (native.HERE.parents[2] / "docs/console.md").read_text()
    requests = [line for line in console.send(b"help") if line.startswith("  ")]
    assert len(requests) == 18
    for line in requests:
        (row,) = re.findall(rf"^\| `{line.split()[0]}\b[^`]*`", manual, re.MULTILINE)
        assert set(re.findall(r"\w+=", line)) == set(re.findall(r"\w+=", row))
