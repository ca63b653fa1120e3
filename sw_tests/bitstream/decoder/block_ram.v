// Half a block RAM of the 7 series, with one clock and without its output registers (Xilinx's UG473).
//
// It has 512 rows of 32 data bits and 4 parity bits. An address counts data bits, and a port ignores the low
// address bits that its width covers. A width of 0 means that the port does not do that.
//
// The pins are those of the silicon, where a write enable covers four data bits. A RAM of 18 Kb has each of its
// byte enables wired to two of them, and each half of a whole block holds four bits of every byte.
module block_ram #(
    parameter CONTENTS = "",
    parameter UPPER = 0,
    parameter READ_WIDTH_A = 0, WRITE_WIDTH_A = 0, READ_FIRST_A = 0,
    parameter READ_WIDTH_B = 0, WRITE_WIDTH_B = 0, READ_FIRST_B = 0
) (
    input clk,
    input ENARDEN, ENBWREN, RSTRAMARSTRAM, RSTRAMB,
    input [13:0] ADDRARDADDR, ADDRBWRADDR,
    input [15:0] DIADI, DIBDI,
    input [1:0] DIPADIP, DIPBDIP,
    input [3:0] WEA,
    input [7:0] WEBWE,
    output [15:0] DOADO, DOBDO,
    output [1:0] DOPADOP, DOPBDOP
);
    // Rows and the words of both ports all have the form {parity, data}.
    reg [35:0] rows[0:511];
    initial $readmemh(CONTENTS, rows);

    function automatic integer data_bits(input integer width);
        data_bits = width - width / 9;
    endfunction

    // The bits that a word of this width has.
    function automatic [35:0] word_mask(input integer width);
        word_mask = {4'((1 << width / 9) - 1), 32'((64'd1 << data_bits(width)) - 1)};
    endfunction

    // Where the addressed word begins in its row.
    function automatic [4:0] offset(input [13:0] address, input integer width);
        offset = address[4:0] & ~5'(data_bits(width) - 1);
    endfunction

    function automatic [35:0] into_row(input [35:0] word, input [13:0] address, input integer width);
        reg [35:0] bits;
        bits = word & word_mask(width);
        into_row = {bits[35:32] << offset(address, width) / 8, bits[31:0] << offset(address, width)};
    endfunction

    function automatic [35:0] from_row(input [35:0] row, input [13:0] address, input integer width);
        from_row = word_mask(width) & {row[35:32] >> offset(address, width) / 8, row[31:0] >> offset(address, width)};
    endfunction

    // The bits of its row that a write changes.
    function automatic [35:0] written(input [7:0] enables, input [13:0] address, input integer width);
        for (int i = 0; i < 8; i++) written[4*i+:4] = {4{enables[i]}};
        for (int i = 0; i < 4; i++) written[32+i] = enables[2*i+UPPER];
        written &= into_row('1, address, width);
    endfunction

    function automatic [35:0] merged(input [35:0] row, input [35:0] bits, input [35:0] mask);
        merged = row & ~mask | bits & mask;
    endfunction

    function automatic [35:0] garbage();
        garbage = {4'($urandom), $urandom};
    endfunction

    wire [8:0] row_a = ADDRARDADDR[13:5], row_b = ADDRBWRADDR[13:5];
    wire [35:0] in_a = {2'b0, DIPADIP, 16'b0, DIADI};
    wire [35:0] in_b = WRITE_WIDTH_B == 36 ? {DIPBDIP, DIPADIP, DIBDI, DIADI} : {2'b0, DIPBDIP, 16'b0, DIBDI};
    wire [7:0] enables_b = WRITE_WIDTH_B == 36 ? WEBWE : {2{WEBWE[3:0]}};

    reg [35:0] out_a = 0, out_b = 0;
    assign {DOPADOP, DOADO} = {out_a[33:32], out_a[15:0]};
    assign {DOPBDOP, DOBDO} = READ_WIDTH_A == 36 ? {out_a[35:34], out_a[31:16]} : {out_b[33:32], out_b[15:0]};

    always @(posedge clk) begin : cycle
        reg [35:0] seen_a, seen_b, changes_a, changes_b;
        seen_a = rows[row_a];
        seen_b = rows[row_b];
        changes_a = 0;
        changes_b = 0;

        if (ENARDEN && WRITE_WIDTH_A != 0 && WEA != 0) begin
            changes_a = written({2{WEA}}, ADDRARDADDR, WRITE_WIDTH_A);
            rows[row_a] = merged(rows[row_a], into_row(in_a, ADDRARDADDR, WRITE_WIDTH_A), changes_a);
            if (!READ_FIRST_A) seen_a = merged(seen_a, rows[row_a], changes_a);
        end
        if (ENBWREN && WRITE_WIDTH_B != 0 && enables_b != 0) begin
            changes_b = written(enables_b, ADDRBWRADDR, WRITE_WIDTH_B);
            rows[row_b] = merged(rows[row_b], into_row(in_b, ADDRBWRADDR, WRITE_WIDTH_B), changes_b);
            if (!READ_FIRST_B) seen_b = merged(seen_b, rows[row_b], changes_b);
        end

        // A port gets the old bits that the other writes only if that one reads first. Bits that both write are lost.
        if ((changes_a | changes_b) != 0 && row_a == row_b) begin
            if (!READ_FIRST_A) seen_b = merged(seen_b, garbage(), changes_a);
            if (!READ_FIRST_B) seen_a = merged(seen_a, garbage(), changes_b);
            rows[row_a] = merged(rows[row_a], garbage(), changes_a & changes_b);
        end

        if (ENARDEN) out_a <= RSTRAMARSTRAM ? 0 : from_row(seen_a, ADDRARDADDR, READ_WIDTH_A);
        if (ENBWREN) out_b <= RSTRAMB ? 0 : from_row(seen_b, ADDRBWRADDR, READ_WIDTH_B);
    end
endmodule
