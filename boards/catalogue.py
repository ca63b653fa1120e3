"""The boards, by the name that --board takes."""

from litepqc.boards import arty, kc705, ulx3s

BOARDS = {board.name: board for board in (arty.BOARD, kc705.BOARD, ulx3s.BOARD)}
