/* wolfSSL's configuration: a TLS 1.3 client with X25519MLKEM768, ML-DSA-65 and ChaCha20-Poly1305. */
#ifndef USER_SETTINGS_H
#define USER_SETTINGS_H

/* There is no operating system. */
#define SINGLE_THREADED
#define NO_FILESYSTEM
#define NO_WRITEV
#define WOLFSSL_NO_SOCK
#define WOLFSSL_USER_IO
#define WOLFSSL_NO_GETPID

/* The SoC's generator seeds wolfSSL's, and coprocessor.c takes the lattice operations. */
#include <litepqc.h>
#define CUSTOM_RAND_GENERATE_SEED pqc_random
#define WOLF_CRYPTO_CB

/* The protocol. */
#define WOLFSSL_TLS13
#define WOLFSSL_NO_TLS12
#define NO_OLD_TLS
#define NO_WOLFSSL_SERVER
#define WOLFSSL_NO_CLIENT_AUTH
#define NO_SESSION_CACHE
#define NO_PSK
#define HAVE_TLS_EXTENSIONS
#define HAVE_SUPPORTED_CURVES
#define HAVE_HKDF

/* The algorithms. */
#define HAVE_CURVE25519
#define HAVE_CHACHA
#define HAVE_POLY1305
#define WOLFSSL_SHA3
#define WOLFSSL_SHAKE128
#define WOLFSSL_SHAKE256
#define WOLFSSL_HAVE_MLKEM
#define WOLFSSL_PQC_HYBRIDS
#define WOLFSSL_TLSX_PQC_MLKEM_STORE_OBJ
#define WOLFSSL_NO_ML_KEM_512
#define WOLFSSL_NO_ML_KEM_1024
#define WOLFSSL_HAVE_MLDSA
#define WOLFSSL_MLDSA_VERIFY_ONLY
#define WOLFSSL_NO_ML_DSA_44
#define WOLFSSL_NO_ML_DSA_87

/* wolfSSL's TLS does not compile without one classical signature. This example never uses it. */
#define HAVE_ECC
#define ECC_USER_CURVES
#define ECC_TIMING_RESISTANT
#define WOLFSSL_SP_MATH_ALL
#define WOLFSSL_SP_SMALL

/* What wolfSSL would otherwise include. */
#define NO_AES
#define NO_DES3
#define NO_DH
#define NO_DSA
#define NO_MD4
#define NO_MD5
#define NO_PWDBASED
#define NO_RC4
#define NO_RSA
#define NO_SHA

#endif
