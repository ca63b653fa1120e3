"""No secret is in a reply, in the flash or in the token's variables, whatever the PC sends.

The stack is that of the host here, so system/test_token.py searches the RAM of the SoC as well.
"""

import random
import re
import shutil
from collections import Counter

import pytest

from litepqc.host.device.client import PROMPT
from litepqc.host.device.frames import Frame
from litepqc.model.kmac import Kmac
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.model.schemes.mlkem import MLKEM_SETS
from litepqc.soc.software import flash_layout
from litepqc.soc.software.firmware import SOURCES
from sw_tests.support import token_secrets
from sw_tests.support.native.token import DEVICE_KEY, TICKET, Bench, build

SETS = (*MLKEM_SETS, *MLDSA_SETS)
SEEDS = {s: random.Random(s.name).randbytes(s.seed_bytes) for s in SETS}
PIN, LABEL = b"a PIN that is long enough to search for", b"where the main record is"


@pytest.fixture(scope="module")
def secrets():
    keys = {name: part for s in SETS for name, part in token_secrets.of_key(s, SEEDS[s]).items()}
    return keys | {"PIN": PIN, "ticket": TICKET}


def master_key(token):
    """From the main record, by the formula in docs/token-protocol.md."""
    record = token.variables().partition(LABEL.ljust(32, b"\0"))[2]
    salt, right_pin, _, sealed = (record[i : i + 32] for i in range(0, 128, 32))
    lock = Kmac.KMAC256.mac(DEVICE_KEY, salt + PIN, 64, b"LitePQC token PIN")
    assert lock[:32] == right_pin
    return bytes(a ^ b for a, b in zip(sealed, lock[32:], strict=True))


def leaks(secrets, file, executable=None):
    """The secrets in the variables after any request, in the replies, and in the flash."""
    with Bench(file, executable) as token:
        token.use("init", pin=PIN, label=LABEL)
        search, found = token_secrets.Search(secrets | {"master key": master_key(token)}), set()

        def use(command, **arguments):
            token.refusal(command, ticket=TICKET, **arguments)
            found.update(search.found_in(re.sub(b"\0{64,}", bytes(16), token.variables())))

        use("pin", pin=PIN, new=PIN)
        use("login", pin=PIN + b"!")
        use("login", pin=PIN)
        for key, s in enumerate(SETS, 1):
            use("import", set=s.name, label=bytes([key]), seed=SEEDS[s])
            use("import", set=s.name, label=bytes([key]), seed=SEEDS[s])
            use("sign", key=key, msg=b"m")
            use("decaps", key=key, ct=bytes(getattr(s, "ct_bytes", 1)))
            token.ask("public", key=key)
        assert len(token.ask("list").values) == 6
        assert token.heard.count(b"sig=") == token.heard.count(b"ss=") == 3
        store = file.read_bytes()[flash_layout.STORE.start :].replace(b"\xff" * 256, b"")
        return found, search.found_in(token.heard), search.found_in(store)


def test_no_secret_is_left_or_sent(secrets, tmp_path):
    assert leaks(secrets, tmp_path / "flash") == (set(), set(), set())


def planted(folder, file, old, new):
    source = shutil.copytree(SOURCES / "token", folder / "token") / file
    assert source.read_text().count(old) == 1
    source.write_text(source.read_text().replace(old, new))
    return build(source.parent)


@pytest.mark.full
def test_the_search_finds_planted_leaks(secrets, tmp_path):
    old = "    return check_use(set, to_sign) &&\n           succeeds(key_unseal("
    new = f'    static uint8_t kept[64];\n    reply_hex("old", kept, 64);\n    seed = kept;\n{old}'
    in_variables, in_replies, _ = leaks(
        secrets, tmp_path / "flash", planted(tmp_path, "operations.c", old, new)
    )
    assert {"mlkem768 seed", "mldsa65 seed"} <= in_variables & in_replies


# The fuzzer begins with requests that would succeed, so that it gets past the parser, and then spoils them.

SIZES = (0, 1, 3, 4, 31, 32, 33, 63, 64, 65, 255, 256, 2048, 2049, 4096, 4097, 4627, 4640, 4641, 6000)
NUMBERS = (0, 1, 2, 6, 7, 64, 4096, 4097, 2**31, 2**32 + 1, 2**64 - 1, 2**64)
ARGUMENTS = (
    *("set", "key", "len", "force", "deterministic", "ticket", "pin", "new", "label", "id", "seed"),
    *("pk", "ct", "sig", "msg", "mu", "ctx", "data", "sk"),
)
KEYS = b' \t="\b\x7f\x1b[\x02\x03\r\n*0aZ\x00\xc3\x80\xfe'


def sound_request(rng, keys):
    s, kem, signer = rng.choice(SETS), rng.choice(MLKEM_SETS), rng.choice(MLDSA_SETS)
    key, kind = rng.choice(keys)
    user, names = {"ticket": TICKET}, {"label": rng.randbytes(rng.randint(1, 64)), "id": rng.randbytes(64)}
    signed = rng.choice([{"mu": rng.randbytes(64)}, {"msg": rng.randbytes(2048), "ctx": rng.randbytes(255)}])
    public = {"set": signer.name, "pk": rng.randbytes(signer.pk_bytes), "sig": bytes(signer.sig_bytes)}
    return rng.choice(
        [
            ("sign", user | {"key": key, "deterministic": rng.randrange(2)} | signed),
            ("decaps", user | {"key": key, "ct": rng.randbytes(getattr(kind, "ct_bytes", 768))}),
            ("verify", public | signed),
            ("encaps", {"set": kem.name, "pk": rng.choice([bytes, rng.randbytes])(kem.pk_bytes)}),
            ("import", user | {"set": s.name, "seed": SEEDS[s]} | names),
            ("keygen", user | {"set": s.name} | names),
            ("rename", user | {"key": key} | names),
            ("delete", user | {"key": key}),
            ("public", {"key": key}),
            ("login", user | {"pin": PIN}),
            ("pin", user | {"pin": PIN, "new": PIN}),
            ("init", user | {"pin": PIN, "label": LABEL}),
            ("logout", user),
            ("random", {"len": rng.randint(1, 4096)}),
            ("seed", {"data": rng.randbytes(4096)}),
            (rng.choice(["list", "info"]), {}),
        ]
    )


def spoilt_request(rng, keys, number):
    command, arguments = sound_request(rng, keys)
    pairs = list(arguments.items())
    for _ in range(rng.choice([0, 0, 1, 1, 2, 5])):
        name = (
            pairs.pop(rng.randrange(len(pairs)))[0] if pairs and rng.random() < 0.7 else rng.choice(ARGUMENTS)
        )
        values = [rng.randbytes(rng.choice(SIZES)), rng.choice(NUMBERS), rng.choice(SETS).name]
        pairs += [(name, value) for value in rng.choices(values, (6, 2, 1), k=rng.choice([0, 1, 1, 1, 2]))]
    rng.shuffle(pairs)
    words = [f"{name}={value.hex() if isinstance(value, bytes) else value}" for name, value in pairs]
    line = bytearray(" ".join([command, *words]).encode())
    for _ in range(rng.choice([0, 0, 0, 1, 4])):
        at = rng.randint(0, len(line))
        line[at : at + rng.choice([0, 1, 40])] = bytes([rng.choice(KEYS)]) * rng.choice([0, 1, 2, 200])
    return Frame(number, bytes(line)).encode() if rng.random() < 0.3 else bytes(line) + b"\n"


def without_quotes_of(request, heard):
    """A syntax error quotes the word that it could not read, which tells the sender only what it has just sent."""

    def unsent(quote):
        pieces = quote[2].split(b"?")  # That stands for a byte that is not printable.
        return quote[1] + b"?".join(piece for piece in pieces if piece not in request)

    return re.sub(rb"(error syntax: [^\r]*')([^'\r]*)(?=')", unsent, heard)


def fuzz(token, search, rounds):
    """Returns how often each closing line came. A sanitizer's report ends the token, and so the test."""
    rng, endings = random.Random(1), Counter()
    for _ in range(rounds):
        token.use("init", pin=PIN, label=LABEL, force=1)
        keys = [(token.add(s, SEEDS[s], s.name.encode()), s) for s in SETS]
        for _ in range(100):
            token.exchange(b"\x03")
            request = spoilt_request(rng, keys, token.client.synchronise())
            heard = token.exchange(request)
            assert re.fullmatch(rb"[ -~\r\n\x02]*", heard) and heard.endswith(PROMPT)
            assert not search.found_in(without_quotes_of(request, heard))
            endings.update(re.findall(r"(?m)(?:^|\x02|> )(?:error ([a-z-]+):|(ok)\r)", heard.decode()))
            token.exchange(b"\x03")
            token.client.synchronise()
            if token.refusal("delete", ticket=TICKET, key=0) == "login":
                token.refusal("login", ticket=TICKET, pin=PIN)
        assert token.info("state") != "failed"
        assert not search.found_in(token.variables())
    return {code or ok: times for (code, ok), times in endings.items()}


def test_no_request_breaks_the_token_or_draws_out_a_secret(secrets, full):
    rounds = 200 if full else 6
    with Bench() as token:
        endings = fuzz(token, token_secrets.Search(secrets), rounds)
    documented = (SOURCES.parent / "docs/token-protocol.md").read_text().partition("## Errors")[2]
    assert set(endings) <= {"ok", *re.findall(r"`([a-z-]+)`", documented.partition("## ")[0])}
    assert set(endings) >= {"syntax", "length", "unsupported", "missing", "exists", "key", "signature"}
    assert endings["ok"] > 10 * rounds


@pytest.mark.full
def test_the_fuzzer_finds_a_planted_fault(secrets, tmp_path, capfd):
    faulty = planted(
        tmp_path, "access.c", "ARG_PIN, TOKEN_MIN_PIN_BYTES, TOKEN_MAX_PIN_BYTES", "ARG_PIN, 0, 9999"
    )
    with pytest.raises(AssertionError), Bench(executable=faulty) as token:
        fuzz(token, token_secrets.Search(secrets), 200)
    assert "AddressSanitizer" in capfd.readouterr().err
