// The ULX3S: its flash's clock is the FPGA's configuration clock.
module bench (
    `include "ports.vh"
);
    localparam real OSCILLATOR_HZ = 25e6;

    radiona_ulx3s fpga (
        .clk25(oscillator), .rst(button_pressed),
        .serial_rx(rx), .serial_tx(tx),
        .spiflash_cs_n(flash_cs_n), .spiflash_hold(flash_hold_n),
        .spiflash_mosi(flash_mosi), .spiflash_miso(flash_miso)
    );
    assign flash_clk = fpga.USRMCLK.mclk;
    assign in_reset = fpga.sys_rst;
endmodule
