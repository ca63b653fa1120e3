module twice(input logic [7:0] operand, output logic [7:0] result);
    always_comb result = operand << 1;
endmodule
