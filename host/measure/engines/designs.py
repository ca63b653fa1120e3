"""The published designs: each as one of our builds, with its paper's figures and the limits that we set."""

from dataclasses import dataclass, field, replace

from litepqc.gateware.config import Config
from litepqc.model.rings import RLWE256, RLWE512, SABER, Ring
from litepqc.soc.profiles import PROFILES

_SLACK = 1.25  # On a paper's LUTs, for the designs whose tools are not expected to be matched.


@dataclass(frozen=True)
class Design:
    """`published` and `limits` are keyed by an operation, for its cycles, or by one of RESOURCES or "mhz".

    A limit may also be "us", for the time of a product. A `whole` design is measured as a coprocessor; any other
    as its multiplier alone. `device` is the paper's, and `clocks` has its MHz for an operation that has its own.
    """

    name: str
    config: Config
    published: dict[str, float]
    limits: dict[str, float] = field(default_factory=dict)
    whole: bool = False
    device: str = ""
    clocks: dict[str, float] = field(default_factory=dict)

    def paper_mhz(self, operation: str) -> float:
        return self.clocks.get(operation, self.published["mhz"])

    @property
    def operations(self) -> list[str]:
        return [key for key in self.published if key not in (*RESOURCES, "mhz")]


RESOURCES = ("lut", "ff", "dsp", "bram18")


def core(multiplier: str, ring: Ring, **options: object) -> Config:
    """A build with just the slots that a multiplier's widest job needs."""
    config = Config((ring,), multiplier=multiplier, slots=8 if multiplier == "mdf" else 4, banks=1)
    return replace(config, **options)  # type: ignore[arg-type]


# Du and Bai, on a Spartan-6. n, b: cycles, LUT, FF, 18 Kb block RAMs, period in ns.
_NTT_65537 = {
    (256, 2): (1779, 989, 1050, 2, 4.133),
    (256, 4): (917, 1629, 1830, 3, 4.189),
    (256, 8): (492, 3073, 3420, 6, 4.956),
    (512, 2): (3895, 1042, 1076, 2.5, 4.136),
    (512, 4): (1977, 1671, 1853, 4, 4.292),
    (512, 8): (1021, 3376, 3458, 8, 4.447),
    (1024, 2): (8507, 1082, 1105, 4.5, 4.198),
    (1024, 4): (4285, 1708, 1879, 6, 4.272),
    (1024, 8): (2177, 3108, 3468, 12, 4.538),
    (2048, 2): (18495, 1091, 1119, 9, 4.205),
    (2048, 4): (9281, 1734, 1897, 12, 4.211),
    (2048, 8): (4677, 3276, 3503, 18, 4.538),
    (4096, 2): (40003, 1154, 1141, 18, 4.133),
    (4096, 4): (20037, 1793, 1920, 24, 4.343),
    (4096, 8): (10057, 3382, 3525, 36, 4.408),
}
# The same, on four butterflies. Ring: cycles, DSP, 18 Kb block RAMs, period in ns.
_NTT_OTHERS = {
    Ring(256, 1049089): (986, 16, 6, 3.838),
    Ring(512, 4206593): (2001, 16, 7, 3.900),
    Ring(1024, 536903681): (4300, 16, 11, 4.250),
    Ring(2048, 2**57 + 25 * 2**13 + 1): (9314, 64, 40, 4.995),
}
# Liu, Fan, Khalid, Rafferty and O'Neill, on a Kintex-7. Variant: cycles, LUT, FF, MHz, and our limit on cycles.
_SCHOOLBOOK = {
    "plain": (65548, 277, 266, 290.61, 65548),
    "narrow": (65548, 244, 245, 305.44, 65548),
    "packed": (34177, 317, 198, 333.00, 32900),
}
# He, Tu, Koç and Xie, on an Artix-7. v: LUT, FF, MHz.
_LPMA = {
    2: (1403, 1404, 138),
    4: (1608, 1486, 127),
    8: (2032, 1648, 123),
    16: (2912, 1979, 120),
    32: (4191, 2572, 104),
    64: (7174, 3824, 98),
}


def _ntt() -> list[Design]:
    designs = []
    for (n, b), (cycles, lut, ff, bram, period) in _NTT_65537.items():
        published = {"product": cycles, "lut": lut, "ff": ff, "dsp": b, "bram18": bram, "mhz": 1000 / period}
        limits: dict[str, float] = {"product": cycles - 1, "dsp": b, "us": cycles * period / 1000}
        if n == 256:
            limits["lut"] = int(_SLACK * lut)
        if n == 4096:
            limits["bram18"] = bram
        config = core("ntt", Ring(n, 65537), butterflies=b)
        designs.append(Design(f"ntt-{n}-b{b}", config, published, limits, device="Spartan-6"))
    for ring, (cycles, dsp, bram, period) in _NTT_OTHERS.items():
        published = {"product": cycles, "dsp": dsp, "bram18": bram, "mhz": 1000 / period}
        config = core("ntt", ring, butterflies=4)
        limits = {"product": cycles - 1, "dsp": dsp, "us": cycles * period / 1000}
        designs.append(Design(f"ntt-{ring.n}-{ring.bits}bit", config, published, limits, device="Spartan-6"))
    return designs


def _schoolbook() -> list[Design]:
    return [
        Design(
            f"schoolbook-{variant}",
            core("schoolbook", RLWE256, schoolbook=variant),
            {"product": cycles, "lut": lut, "ff": ff, "dsp": 1, "bram18": 0, "mhz": mhz},
            {"product": most, "lut": int(_SLACK * lut), "dsp": 1, "mhz": 240},
            device="Kintex-7",
        )
        for variant, (cycles, lut, ff, mhz, most) in _SCHOOLBOOK.items()
    ]


def _compact() -> list[Design]:
    """Each paper has a core per operation, so its area is their sum. The lightweight design is the plain one."""
    config = replace(PROFILES["compact"], insecure_lfsr=True)
    area = {"lut": 934 + 1098 + 609 - 1, "dsp": 1, "bram18": 0}
    return [
        Design(
            "compact-packed",
            config,
            {
                "encrypt": 69654,
                "decrypt": 34436,
                "lut": 898 + 635,
                "ff": 815 + 190,
                "dsp": 2,
                "bram18": 2,
                "mhz": 303.40,
            },
            {"encrypt": 69654, "decrypt": 34436, **area},
            whole=True,
            device="Kintex-7",
            clocks={"encrypt": 304.69},
        ),
        Design(
            "compact-plain",
            replace(config, schoolbook="plain"),
            {
                "keygen": 66057,
                "encrypt": 131604,
                "decrypt": 65802,
                "lut": 934 + 1098 + 609,
                "ff": 356 + 407 + 318,
                "dsp": 3,
                "bram18": 0,
                "mhz": 288.35,
            },
            {"keygen": 66057, "encrypt": 131604, "decrypt": 65802, "mhz": 180, **area},
            whole=True,
            device="Kintex-7",
        ),
    ]


def _lpma() -> list[Design]:
    """The paper counts only the cycles of computing, so that figure stands beside both of ours."""
    designs = []
    for v, (lut, ff, mhz) in _LPMA.items():
        cycles = SABER.n**2 // v
        area = {"lut": lut, "dsp": 0, "bram18": 0}
        published = {"product": cycles, "computing": cycles, **area, "ff": ff, "mhz": mhz}
        limits = {"product": cycles + 300 + v, "computing": cycles, **area}
        clock = {"mhz": 229.9} if v == 32 else {}
        config = core("lpma", SABER, channels=v)
        designs.append(Design(f"lpma-{v}", config, {**published}, {**limits, **clock}, device="Artix-7"))
    return designs


def _mdf() -> list[Design]:
    """No depth of stage has both the paper's cycles and a fast clock, so there is a design for each."""
    figures: dict[str, float] = {"encrypt": 242, "decrypt": 235, "lut": 61258}
    config, limits = core("mdf", RLWE512, lanes=8), figures | {"dsp": 320}
    shallow = Design(
        "mdf-8", config, figures | {"mhz": 284}, limits, device="Virtex-7", clocks={"decrypt": 330}
    )
    limits = limits | {"encrypt": 332, "decrypt": 330, "mhz": 200}
    return [shallow, replace(shallow, name="mdf-deep", config=replace(config, stage_cycles=7), limits=limits)]


DESIGNS = {design.name: design for design in (*_ntt(), *_schoolbook(), *_compact(), *_lpma(), *_mdf())}
