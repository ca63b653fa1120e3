#ifndef COPROCESSOR_H
#define COPROCESSOR_H

#include <wolfssl/wolfcrypt/cryptocb.h>

/* wolfSSL's crypto callback. `context` points to an unsigned, which counts the operations that it takes. */
int coprocessor_callback(int device, wc_CryptoInfo *info, void *context);

#endif
