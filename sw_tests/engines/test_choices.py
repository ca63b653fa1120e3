"""Choosing a multiplier: one flag swaps it, and what cannot work is refused with what would."""

import argparse

import pytest

from litepqc.gateware.config import ConfigError
from litepqc.soc import profiles


def parse(flags):
    parser = argparse.ArgumentParser()
    profiles.add_arguments(parser)
    return profiles.from_arguments(parser.parse_args(flags.split())).config


@pytest.mark.parametrize(
    ("flags", "sets"),
    [
        ("--multiplier schoolbook --schoolbook narrow", "rlwe256 rlwe512 rlwe512r"),
        ("--multiplier lpma --channels 8", "lightsaber saber firesaber"),
        ("--multiplier mdf --lanes 2", "rlwe512 rlwe512r"),
        ("--multiplier mdf --ring 256:7681", "rlwe256"),
    ],
)
def test_one_flag_swaps_the_multiplier(flags, sets):
    assert [s.name for s in parse(flags).accelerated] == sets.split()


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--insecure-lfsr", "use --profile compact"),
        ("--profile compact --insecure-lfsr --ring 512:12289", "only for rlwe256"),
        ("--channels 8", "add --multiplier lpma"),
        ("--profile saber --butterflies 2", "add --multiplier ntt"),
        ("--profile saber --channels 100", "the nearest is 128"),
        ("--profile saber --ring 256:7681", "256:8192 and 256:1024"),
        ("--profile mdf --lanes 16", "the nearest is 8"),
        ("--profile mdf --stage-cycles 3", "takes 2 or 7 cycles, not 3"),
        ("--stage-cycles 7", "--stage-cycles does not apply to ntt"),
        ("--profile mdf --ring 256:3329", "the nearest is 256:7681"),
        ("--profile mdf --ring 256:65537", "below 2\\^16"),
        ("--profile mdf --ring 256:7681 --ring 512:12289", "one ring"),
        ("--profile mlkem --multiplier schoolbook", "the nearest is 256:7681"),
    ],
)
def test_a_refusal_says_what_would_work(flags, advice):
    with pytest.raises(ConfigError, match=advice):
        parse(flags)
