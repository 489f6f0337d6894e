/* UTF-8, and the classes of code points that configs go wrong with. */
#ifndef MCPS_BASE_UNICODE_H
#define MCPS_BASE_UNICODE_H

#include "base/buf.h"

#define MCPS__REPLACEMENT 0xFFFDU

static inline bool mcps__is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static inline size_t mcps__count_points(mcps_str text)
{
    size_t count = 0;

    for (size_t i = 0; i < text.size; i++)
        count += !mcps__is_continuation(text.data[i]);
    return count;
}

static inline bool mcps__is_surrogate(uint32_t point)
{
    return point >= 0xD800 && point <= 0xDFFF;
}

/* Decodes at `*at` and steps on. A bad byte gives MCPS__REPLACEMENT. Surrogates pass, because a
 * JSON string may hold a lone one. */
uint32_t mcps__next_point(mcps_str text, size_t *at);

/* Steps back over the code point before `*at`, which must not be 0. */
uint32_t mcps__previous_point(mcps_str text, size_t *at);

/* Returns the number of bytes written. */
size_t mcps__encode_point(char out[4], uint32_t point);
void mcps__put_point(mcps__buf *buf, uint32_t point);

/* Splits a code point into UTF-16 units, and returns how many. */
size_t mcps__utf16_units(uint32_t out[2], uint32_t point);

/* The code point of a surrogate pair, or 0 if the two are not one. */
uint32_t mcps__join_surrogates(uint32_t high, uint32_t low);

/* The offset of the first byte that is not UTF-8, or the text's size. */
size_t mcps__valid_utf8_prefix(mcps_str text);

/* What Python's str.strip() removes. */
bool mcps__is_space(uint32_t point);
mcps_str mcps__trim(mcps_str text);

bool mcps__is_control(uint32_t point);

/* Zero-width and bidirectional formatting characters. */
bool mcps__is_invisible(uint32_t point);

#endif
