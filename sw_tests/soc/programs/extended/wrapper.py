from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRStatus, CSRStorage
from migen import Instance

LEVEL = 1


class Wrapper(LiteXModule):
    def __init__(self, platform):
        self.operand = CSRStorage(8)
        self.result = CSRStatus(8)
        self.specials += Instance("sum", i_operand=self.operand.storage, o_result=self.result.status)
        platform.add_sources("rtl", "sum.v", "words.hex", "twice.sv")
