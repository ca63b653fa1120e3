// The Arty: its reset button is active low, and its flash's clock is an ordinary pin.
// bench.py defines RESET_PIN, since its name depends on the version of litex-boards.
module bench (
    `include "ports.vh"
);
    localparam real OSCILLATOR_HZ = 100e6;

    digilent_arty fpga (
        .clk100(oscillator), .`RESET_PIN(!button_pressed),
        .serial_rx(rx), .serial_tx(tx),
        .spiflash_clk(flash_clk),
        .spiflash_cs_n(flash_cs_n), .spiflash_hold(flash_hold_n),
        .spiflash_mosi(flash_mosi), .spiflash_miso(flash_miso)
    );
    assign in_reset = fpga.sys_rst;
endmodule
