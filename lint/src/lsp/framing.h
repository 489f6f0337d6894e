/* Cuts a stream of bytes into the bodies of messages. */
#ifndef MCPL_LSP_FRAMING_H
#define MCPL_LSP_FRAMING_H

#include "util/buf.h"

/* Zero it, and give `held` its allocator. */
typedef struct mcpl_framer {
    mcpu_buf held; /* a line of a header, or a body */
    size_t length;
    bool has_header;
    bool has_length;
    bool is_in_body;
    const char *fault;
} mcpl_framer;

/* Takes bytes off `input`, and returns true once a message is whole. Its body is then in `held`,
 * unless `fault` says what is wrong with its header. mcpl_framer_reset() must follow. */
bool mcpl_framer_take(mcpl_framer *framer, mcps_str *input);
void mcpl_framer_reset(mcpl_framer *framer);

#endif
