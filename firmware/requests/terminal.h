/* Reading requests: the prompt, line editing, echo and frames. It knows nothing of what the requests are. */
#ifndef TERMINAL_H
#define TERMINAL_H

#include <stdbool.h>

extern bool terminal_echo;

/* Ends the last reply, prompts, and passes input to the request until the line ends. Returns whether there is
 * a request to answer: there is none in a blank line, or in one that has been refused here with an error. */
bool terminal_read_request(void);

#endif
