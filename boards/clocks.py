"""The clocks that a board's PLL can make."""

import logging
from collections.abc import Iterator

from litepqc.boards.board import Board

STEP_MHZ = 5
MARGIN = 0.97
"""A design is advised to run at most this share of the clock that it reached, since each build differs."""


def takes(board: Board, hz: float, dram: bool) -> bool:
    """Whether the PLL makes this clock, and with it the others that the board's target derives from it."""
    disabled = logging.root.manager.disable
    logging.disable(logging.INFO)  # LiteX describes every PLL that it makes.
    try:
        board.crg(board.platform(), hz, dram).finalize()
    except (ValueError, AssertionError):
        return False
    finally:
        logging.disable(disabled)
    return True


def up_to(board: Board, mhz: float, dram: bool) -> Iterator[int]:
    """The round numbers of megahertz that the board takes, from `mhz` down."""
    highest = int(mhz) // STEP_MHZ * STEP_MHZ
    return (clock for clock in range(highest, 0, -STEP_MHZ) if takes(board, clock * 1e6, dram))


def after_missed_timing(board: Board, reached_mhz: float, dram: bool) -> str:
    """What to tell the user whose design reached only this clock."""
    lower = next(up_to(board, reached_mhz * MARGIN, dram), None)
    advice = f"try --sys-clk-freq {lower}e6" if lower else "the board makes no clock that slow"
    return f"timing is not met: the design reaches {reached_mhz:.1f} MHz; {advice}"


def after_refusal(board: Board, hz: float, dram: bool) -> str:
    """What to tell the user whose clock the PLL cannot make. A faster one might be the one that just failed."""
    lower = next(up_to(board, min(hz, board.clock_hz) / 1e6, dram), None)
    advice = f"try --sys-clk-freq {lower}e6" if lower else "that is too slow for it"
    return f"the {board.name}'s PLL cannot make {hz / 1e6:g} MHz{' with DRAM' * dram}; {advice}"
