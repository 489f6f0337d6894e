/* Finds where a stretch of uninteresting bytes ends: 16 at a time with SSE2, and one at a time for
 * the last few, or for all of them elsewhere. Each function returns `end` if nothing stops it. */
#ifndef MCPS_BASE_STRETCH_H
#define MCPS_BASE_STRETCH_H

#if defined(__SSE2__) && defined(__GNUC__) && !defined(MCPS_PORTABLE_SCAN)
#define MCPS__SSE2
#include <emmintrin.h>

enum { MCPS__BLOCK = 16 };

static inline __m128i mcps__block_at(const char *at)
{
    return _mm_loadu_si128((const void *)at);
}

/* These two yield 0xFF for each byte that is so. */
static inline __m128i mcps__bytes_equal(__m128i block, char c)
{
    return _mm_cmpeq_epi8(block, _mm_set1_epi8(c));
}

static inline __m128i mcps__bytes_at_most(__m128i block, char c)
{
    return _mm_cmpeq_epi8(_mm_min_epu8(block, _mm_set1_epi8(c)), block);
}

/* A bit for each byte whose top bit is set in any of the three. */
static inline unsigned mcps__stops(__m128i a, __m128i b, __m128i c)
{
    return (unsigned)_mm_movemask_epi8(_mm_or_si128(_mm_or_si128(a, b), c));
}
#endif

/* The next quote, backslash or control character. */
static inline const char *mcps__string_stop(const char *at, const char *end)
{
#ifdef MCPS__SSE2
    for (; end - at >= MCPS__BLOCK; at += MCPS__BLOCK) {
        __m128i block = mcps__block_at(at);
        unsigned stops = mcps__stops(mcps__bytes_equal(block, '"'), mcps__bytes_equal(block, '\\'),
                                     mcps__bytes_at_most(block, 0x1F));

        if (stops)
            return at + __builtin_ctz(stops);
    }
#endif
    while (at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
        at++;
    return at;
}

/* The next byte that is not printable ASCII. */
static inline const char *mcps__printable_stop(const char *at, const char *end)
{
#ifdef MCPS__SSE2
    for (; end - at >= MCPS__BLOCK; at += MCPS__BLOCK) {
        __m128i block = mcps__block_at(at);
        unsigned stops =
            mcps__stops(block, mcps__bytes_equal(block, 0x7F), mcps__bytes_at_most(block, 0x1F));

        if (stops)
            return at + __builtin_ctz(stops);
    }
#endif
    while (at < end && *at >= ' ' && *at <= '~')
        at++;
    return at;
}

/* The next byte that is not ASCII. Such stretches are long, so it takes three blocks at a time. */
static inline const char *mcps__ascii_stop(const char *at, const char *end)
{
#ifdef MCPS__SSE2
    for (const char *next; end - at >= 3L * MCPS__BLOCK; at = next + MCPS__BLOCK) {
        next = at + 2L * MCPS__BLOCK;
        if (mcps__stops(mcps__block_at(at), mcps__block_at(at + MCPS__BLOCK), mcps__block_at(next)))
            break;
    }
#endif
    while (at < end && (unsigned char)*at < 0x80)
        at++;
    return at;
}

/* The next of three bytes, which need not differ. */
static inline const char *mcps__stop_at(const char *at, const char *end, char a, char b, char c)
{
#ifdef MCPS__SSE2
    for (; end - at >= MCPS__BLOCK; at += MCPS__BLOCK) {
        __m128i block = mcps__block_at(at);
        unsigned stops = mcps__stops(mcps__bytes_equal(block, a), mcps__bytes_equal(block, b),
                                     mcps__bytes_equal(block, c));

        if (stops)
            return at + __builtin_ctz(stops);
    }
#endif
    while (at < end && *at != a && *at != b && *at != c)
        at++;
    return at;
}

#endif
