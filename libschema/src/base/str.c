#include "base/str.h"

#include "base/stretch.h"

mcps_str mcps_cstr(const char *text)
{
    return text ? (mcps_str){text, strlen(text)} : (mcps_str){"", 0};
}

int mcps__compare(mcps_str a, mcps_str b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;

    return order ? order : mcps__order(a.size, b.size);
}

bool mcps__same_nocase(mcps_str a, mcps_str b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (mcps__lower(a.data[i]) != mcps__lower(b.data[i]))
            return false;
    return true;
}

bool mcps__is_nocase(mcps_str text, const char *word)
{
    return mcps__same_nocase(text, mcps_cstr(word));
}

bool mcps__starts_nocase(mcps_str text, const char *prefix)
{
    return mcps__is_nocase(mcps__slice(text, 0, strlen(prefix)), prefix);
}

bool mcps__ends_nocase(mcps_str text, const char *suffix)
{
    size_t size = strlen(suffix);

    return size <= text.size && mcps__is_nocase(mcps__from(text, text.size - size), suffix);
}

static bool in_words(mcps_str text, const char *words, bool (*same)(mcps_str, mcps_str))
{
    const char *end = words + strlen(words);

    for (const char *at = words; at < end;) {
        mcps_str word = mcps__between(at, mcps__stop_at(at, end, ' ', ' ', ' '));

        if (word.size == text.size && same(text, word))
            return true;
        at += word.size + 1;
    }
    return false;
}

bool mcps__in(mcps_str text, const char *words)
{
    return in_words(text, words, mcps__same);
}

bool mcps__in_nocase(mcps_str text, const char *words)
{
    return in_words(text, words, mcps__same_nocase);
}

size_t mcps__find(mcps_str text, mcps_str needle)
{
    if (needle.size == 0)
        return 0;
    for (size_t at = 0; at + needle.size <= text.size; at++) {
        const char *first =
            memchr(text.data + at, needle.data[0], text.size - needle.size - at + 1);

        if (!first)
            break;
        at = (size_t)(first - text.data);
        if (memcmp(first, needle.data, needle.size) == 0)
            return at;
    }
    return MCPS__NOT_FOUND;
}

size_t mcps__find_any(mcps_str text, const char *set)
{
    size_t count = strlen(set);

    if (text.size && count >= 1 && count <= 3) {
        const char *end = text.data + text.size;
        const char *stop = mcps__stop_at(text.data, end, set[0], set[count / 2], set[count - 1]);

        return stop < end ? (size_t)(stop - text.data) : MCPS__NOT_FOUND;
    }
    for (size_t i = 0; i < text.size; i++)
        if (mcps__is_any(text.data[i], set))
            return i;
    return MCPS__NOT_FOUND;
}

size_t mcps__find_last(mcps_str text, const char *set)
{
    for (size_t i = text.size; i > 0; i--)
        if (mcps__is_any(text.data[i - 1], set))
            return i - 1;
    return MCPS__NOT_FOUND;
}

bool mcps__has(mcps_str text, const char *needle)
{
    return mcps__find(text, mcps_cstr(needle)) != MCPS__NOT_FOUND;
}

bool mcps__has_nocase(mcps_str text, const char *needle)
{
    mcps_str wanted = mcps_cstr(needle);

    for (size_t i = 0; i + wanted.size <= text.size; i++)
        if (mcps__same_nocase((mcps_str){text.data + i, wanted.size}, wanted))
            return true;
    return false;
}

bool mcps__has_any(mcps_str text, const char *set)
{
    return mcps__find_any(text, set) != MCPS__NOT_FOUND;
}

size_t mcps__span(mcps_str text, const char *set)
{
    size_t size = 0;

    while (size < text.size && mcps__is_any(text.data[size], set))
        size++;
    return size;
}

size_t mcps__span_alnum(mcps_str text, const char *extra)
{
    size_t size = 0;

    while (size < text.size &&
           (mcps__is_alnum(text.data[size]) || mcps__is_any(text.data[size], extra)))
        size++;
    return size;
}

bool mcps__next_word(mcps_str *rest, const char *separators, mcps_str *word)
{
    *rest = mcps__from(*rest, mcps__span(*rest, separators));
    *word = mcps__slice(*rest, 0, mcps__find_any(*rest, separators));
    *rest = mcps__from(*rest, word->size);
    return word->size > 0;
}
