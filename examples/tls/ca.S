/* The one certificate authority that this firmware trusts. */
    .section .rodata
    .global authority, authority_end
authority:
    .incbin "ca.der"
authority_end:
