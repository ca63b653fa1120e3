"""The public ML-DSA vectors, in one flat form."""

import json
from functools import cache
from types import SimpleNamespace

from litepqc.model.hashes import Hash
from litepqc.model.sets import find_signature

_NAMES = {"message": "msg", "context": "ctx", "signature": "sig", "coins": "rnd"}
_BYTES = ("seed", "pk", "sk", "msg", "ctx", "sig", "mu", "rnd")
_ABSENT = dict.fromkeys(("msg", "mu", "attempts", "error")) | {"ctx": b"", "rnd": bytes(32)}


def _case(s, name, fields):
    fields = {_NAMES.get(key, key): value for key, value in fields.items()}
    fields |= {key: bytes.fromhex(fields[key]) for key in _BYTES if key in fields}
    return SimpleNamespace(**_ABSENT | fields | {"set": s, "name": f"{s.name}: {name}"})


def _nist(file):
    """In an internal group the message is already framed, so only its mu can be given to the library."""
    for group in json.loads(file.read_text())["testGroups"]:
        s = find_signature(group["parameterSet"])
        for test in group["tests"]:
            case = _case(s, f"{file.stem} {test['tcId']}", test | {"valid": test.get("testPassed")})
            if group.get("signatureInterface") == "internal" and case.mu is None:
                tr = s.stored_tr(case.sk) if "sk" in test else s.tr(case.pk)
                case.mu, case.msg = Hash.SHAKE256.digest(tr + case.msg, 64), None
            yield case


@cache
def cases(folder, operation):
    """NIST's cases of keygen, sign or verify, and then the edge cases. Each has either `msg` or `mu`."""
    file = {"keygen": "keyGen.json", "sign": "sigGen.json", "verify": "sigVer.json"}[operation]
    edges = [e for e in json.loads((folder / "mldsa/edges.json").read_text()) if e["op"] == operation]
    return [*_nist(folder / "mldsa" / file), *(_case(find_signature(e["set"]), e["name"], e) for e in edges)]


def mu_of(case, tr):
    return case.mu or case.set.mu(tr, case.msg, case.ctx)
