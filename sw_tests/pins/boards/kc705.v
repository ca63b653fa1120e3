// The KC705: its flash's clock is the FPGA's configuration clock.
module bench (
    `include "ports.vh"
);
    localparam real OSCILLATOR_HZ = 200e6;

    xilinx_kc705 fpga (
        .clk200_p(oscillator), .clk200_n(!oscillator), .cpu_reset(button_pressed),
        .serial_rx(rx), .serial_tx(tx),
        .spiflash_cs_n(flash_cs_n), .spiflash_hold(flash_hold_n),
        .spiflash_mosi(flash_mosi), .spiflash_miso(flash_miso)
    );
    assign flash_clk = fpga.STARTUPE2.cclk;
    assign in_reset = fpga.sys_rst;
endmodule
