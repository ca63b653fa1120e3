`include "offset.vh"

module sum(input wire [7:0] operand, output wire [7:0] result);
    reg [7:0] words [0:1];
    initial $readmemh("words.hex", words);

    wire [7:0] doubled;
    twice twice(.operand(operand), .result(doubled));
    assign result = doubled + `OFFSET + words[operand[0]];
endmodule
