/* A firmware with no start-up code, which shows what the loader left in the RAM. It is padded to SIZE bytes.
 *
 * It prints "ran ", then 0 if all the RAM above it is zero and 1 if not, and then the low byte of the sum of
 * its own bytes. At a key it fills the rest of the RAM with ones, and resets the SoC.
 */
    .macro put register
    sw \register, 0(s0)
    .endm

    li s0, RXTX
    li s1, RAM + SIZE
    li s2, RAM + RAM_BYTES
    .irp letter, 'r', 'a', 'n', 32
    li t0, \letter
    put t0
    .endr

    mv t0, s1
    li t1, 0
1:  lbu t2, 0(t0)
    or t1, t1, t2
    addi t0, t0, 1
    bltu t0, s2, 1b
    snez t1, t1
    put t1

    li t0, RAM
    li t1, 0
2:  lbu t2, 0(t0)
    add t1, t1, t2
    addi t0, t0, 1
    bltu t0, s1, 2b
    put t1

    li t0, RXEMPTY
3:  lw t1, 0(t0)
    bnez t1, 3b
    li t1, -1
4:  sb t1, 0(s1)
    addi s1, s1, 1
    bltu s1, s2, 4b
    li t0, RESET
    li t1, 1
5:  sw t1, 0(t0)
    j 5b
