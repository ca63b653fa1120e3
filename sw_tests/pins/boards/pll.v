// What the stand-ins for the PLLs share. Only the system clock is made, and only while the PLL is locked.
//
// One cycle of the oscillator stands for one cycle of the system clock. The true rate, which follows from the
// board's oscillator and the PLL's dividers, goes to the bench, which times the serial line by it.
module Pll #(
    parameter real MULTIPLY = 1, DIVIDE = 1, VCO_MIN_HZ = 0, VCO_MAX_HZ = 0,
    parameter IGNORED_RESET_CYCLES = 0
) (input oscillator, reset, output clock, output reg locked = 0);
    localparam CYCLES_TO_LOCK = 50;

    real vco_hz;
    initial begin
        vco_hz = bench.OSCILLATOR_HZ * MULTIPLY;
        if (vco_hz < VCO_MIN_HZ || vco_hz > VCO_MAX_HZ) $fatal(1, "the PLL cannot run at %g Hz", vco_hz);
        bench.clock_hz = $rtoi(vco_hz / DIVIDE);
    end

    integer in_reset = 0, locking = 0;
    always @(negedge oscillator) begin
        in_reset <= reset ? in_reset + 1 : 0;
        if (reset && in_reset >= IGNORED_RESET_CYCLES) {locked, locking} <= 0;
        else if (locking < CYCLES_TO_LOCK) locking <= locking + 1;
        else locked <= 1;
    end
    assign clock = oscillator & locked;
endmodule
