/* The frame that a program puts around a request, and gets around the reply; see docs/console.md.
 *
 *     STX 0000002a request *CRC        STX reply next=0000002b *CRC
 *
 * Damage can take a frame's start away, or cut its line in two. What is left then ends in " *CRC", which is
 * neither a command nor name=value, so the parser refuses it too. */
#ifndef FRAME_H
#define FRAME_H

#include <stdbool.h>
#include <stdint.h>

#define FRAME_START 0x02 /* STX */
#define FRAME_NOTHING (-1)

/* Whether the current line began with FRAME_START. Set it to have the rest read as a frame. */
extern bool frame_open;

/* Takes the next byte of an open frame. Returns the next byte of the request in it, or FRAME_NOTHING. */
int frame_receive(uint8_t c);

/* Call at the end of every line, which is not `intact` if bytes of it were lost. Begins the reply to a frame,
 * and returns false after an error if that is damaged or out of turn. A line with no frame always passes. */
bool frame_accept(bool intact);

/* Ends the reply to a frame, if one was begun, and forgets the line. */
void frame_finish(void);

#endif
