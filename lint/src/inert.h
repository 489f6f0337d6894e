/* A CI runner obeys lines of a job's output that start with `::`, or hold `##[` or `##vso[`. Those
 * can be made of several harmless pieces, so they are broken up last, as the output leaves. */
#ifndef MCPL_INERT_H
#define MCPL_INERT_H

#include "base/buf.h"

typedef struct mcpl_inert {
    mcps_sink next;
    bool writes_commands; /* lines that start with `::` are the program's own */
    bool past_indent;
    bool after_first_colon;
    char recent[5];
} mcpl_inert;

/* The escapes are JSON's, and in JSON can only fall inside a string, so its meaning stays. */
mcps_sink mcpl_inert_sink(mcpl_inert *state);

#endif
