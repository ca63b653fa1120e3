# `wolfssl` is a link to an unmodified wolfSSL 5.9 source tree. demo.py makes it, and ca.der too.
profile: nist
sets: [mlkem768, mldsa65]
cpu_path: false
ram_kib: 384
stack_kib: 32
include: [., wolfssl]
cflags: ["-DWOLFSSL_USER_SETTINGS"]
sources:
  - "*.c"
  - ca.S
  - wolfssl/src/internal.c
  - wolfssl/src/keys.c
  - wolfssl/src/ssl.c
  - wolfssl/src/tls.c
  - wolfssl/src/tls13.c
  - wolfssl/src/wolfio.c
  - wolfssl/wolfcrypt/src/asn.c
  - wolfssl/wolfcrypt/src/chacha.c
  - wolfssl/wolfcrypt/src/coding.c
  - wolfssl/wolfcrypt/src/cryptocb.c
  - wolfssl/wolfcrypt/src/curve25519.c
  - wolfssl/wolfcrypt/src/ecc.c
  - wolfssl/wolfcrypt/src/error.c
  - wolfssl/wolfcrypt/src/fe_operations.c
  - wolfssl/wolfcrypt/src/hash.c
  - wolfssl/wolfcrypt/src/hmac.c
  - wolfssl/wolfcrypt/src/kdf.c
  - wolfssl/wolfcrypt/src/memory.c
  - wolfssl/wolfcrypt/src/poly1305.c
  - wolfssl/wolfcrypt/src/random.c
  - wolfssl/wolfcrypt/src/sha256.c
  - wolfssl/wolfcrypt/src/sha3.c
  - wolfssl/wolfcrypt/src/sp_int.c
  - wolfssl/wolfcrypt/src/wc_mldsa.c
  - wolfssl/wolfcrypt/src/wc_mlkem.c
  - wolfssl/wolfcrypt/src/wc_mlkem_poly.c
  - wolfssl/wolfcrypt/src/wc_port.c
  - wolfssl/wolfcrypt/src/wolfmath.c
