/* Did you mean: the nearest of some words to one that is not among them. */
#ifndef MCPL_SUGGEST_H
#define MCPL_SUGGEST_H

#include "base/str.h"

/* Edits between two names, a swap counting as one. Case and `_-. ` do not count. Large for names
 * that are nowhere near. */
size_t mcpl_distance(mcps_str a, mcps_str b);

typedef struct mcpl_suggestion {
    mcps_str typed;
    mcps_str best; /* empty until a word is near enough */
    size_t distance;
} mcpl_suggestion;

mcpl_suggestion mcpl_suggest(mcps_str typed);

/* True if `word` is the best so far. */
bool mcpl_consider(mcpl_suggestion *suggestion, mcps_str word);

/* The nearest of space-separated words; empty if none is near. */
mcps_str mcpl_nearest(mcps_str typed, const char *words);

#endif
