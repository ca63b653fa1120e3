`define OFFSET 100
