    .global twice
twice:
    slli a0, a0, 1
    ret
