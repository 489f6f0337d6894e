/* Operations on text slices. None depends on the locale. */
#ifndef MCPS_BASE_STR_H
#define MCPS_BASE_STR_H

#include <mcpschema/core.h>

#include <stdint.h>
#include <string.h>

#define MCPS__COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MCPS__NOT_FOUND SIZE_MAX

#if defined(__GNUC__)
#define MCPS__PRINTF(spec, first) __attribute__((format(printf, spec, first)))
#else
#define MCPS__PRINTF(spec, first)
#endif

static inline bool mcps__is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool mcps__is_upper(int c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool mcps__is_lower(int c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool mcps__is_alnum(int c)
{
    return mcps__is_digit(c) || mcps__is_upper(c) || mcps__is_lower(c);
}

static inline bool mcps__is_word(int c)
{
    return mcps__is_alnum(c) || c == '_';
}

static inline bool mcps__is_newline(int c)
{
    return c == '\n' || c == '\r';
}

/* Unlike strchr(), false for NUL. */
static inline bool mcps__is_any(int c, const char *set)
{
    return c != 0 && strchr(set, c) != NULL;
}

static inline char mcps__lower(char c)
{
    return (char)(mcps__is_upper(c) ? c - 'A' + 'a' : c);
}

/* -1 if `c` is not a hex digit. */
static inline int mcps__hex_value(char c)
{
    c = mcps__lower(c);
    if (mcps__is_digit(c))
        return c - '0';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static inline mcps_str mcps__between(const char *start, const char *end)
{
    return (mcps_str){start, (size_t)(end - start)};
}

/* Both ends are clamped to the text. */
static inline mcps_str mcps__slice(mcps_str text, size_t start, size_t end)
{
    end = end < text.size ? end : text.size;
    start = start < end ? start : end;
    return (mcps_str){text.data + start, end - start};
}

static inline mcps_str mcps__from(mcps_str text, size_t start)
{
    return mcps__slice(text, start, text.size);
}

/* NUL outside the text, so that looking one byte ahead or behind needs no test. */
static inline char mcps__byte(mcps_str text, size_t index)
{
    return (char)(index < text.size ? text.data[index] : 0);
}

static inline bool mcps__same(mcps_str a, mcps_str b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool mcps__is(mcps_str text, const char *word)
{
    return mcps__same(text, (mcps_str){word, strlen(word)});
}

static inline bool mcps__starts(mcps_str text, const char *prefix)
{
    return mcps__is(mcps__slice(text, 0, strlen(prefix)), prefix);
}

static inline int mcps__order(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* Byte order, which for UTF-8 is code point order. */
int mcps__compare(mcps_str a, mcps_str b);

/* The same order, for sorting and searching a vector of mcps_str. */
static inline int mcps__by_text(const void *a, const void *b)
{
    return mcps__compare(*(const mcps_str *)a, *(const mcps_str *)b);
}

bool mcps__same_nocase(mcps_str a, mcps_str b);
bool mcps__is_nocase(mcps_str text, const char *word);
bool mcps__starts_nocase(mcps_str text, const char *prefix);
bool mcps__ends_nocase(mcps_str text, const char *suffix);

/* `words` are separated by single spaces. */
bool mcps__in(mcps_str text, const char *words);
bool mcps__in_nocase(mcps_str text, const char *words);

/* Offsets, or MCPS__NOT_FOUND. */
size_t mcps__find(mcps_str text, mcps_str needle);
size_t mcps__find_any(mcps_str text, const char *set);
size_t mcps__find_last(mcps_str text, const char *set);

bool mcps__has(mcps_str text, const char *needle);
bool mcps__has_nocase(mcps_str text, const char *needle);
bool mcps__has_any(mcps_str text, const char *set);

/* The length of the prefix made of bytes in `set`, or of letters, digits and bytes in `extra`. */
size_t mcps__span(mcps_str text, const char *set);
size_t mcps__span_alnum(mcps_str text, const char *extra);

/* The variable's name that a text starts with; empty if there is none. */
static inline mcps_str mcps__leading_name(mcps_str text)
{
    return mcps__slice(text, 0,
                       mcps__is_digit(mcps__byte(text, 0)) ? 0 : mcps__span_alnum(text, "_"));
}

/* Takes the next run of bytes outside `separators` off the front of `rest`. */
bool mcps__next_word(mcps_str *rest, const char *separators, mcps_str *word);

#endif
