/* The requests. Each gets arguments whose syntax is sound, sends its whole reply, and returns whether that
 * ended in ok. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "request.h"

typedef bool command(struct value values[ARG_COUNT]);

command run_keygen, run_encrypt, run_decrypt, run_encaps, run_decaps; /* keys.c */
command run_sign, run_verify;  /* keys.c, in a build with signature sets */
command run_polymul, run_hash; /* primitives.c */
command run_demo, run_bench;   /* show.c */
command run_info, run_seed, run_noise, run_selftest, run_wipe, run_echo, run_stats, run_reboot; /* system.c */

/* Forgets the remembered set, keys and ciphertext. */
void forget_keys(void);

/* Prints the banner, and seeds and tests the library. */
void boot(void);

/* Answers the request that has been read. */
bool answer(void);

#endif
