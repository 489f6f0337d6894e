#include "target/pattern.h"

#include "base/number.h"

enum { LONG_REPETITION = 2000 };

#define ANYTHING "[\\s\\S]*"

typedef struct outline {
    unsigned features;
    bool starts_anchored, ends_anchored, has_alternatives;
} outline;

static unsigned features_of_escape(char letter, bool in_class)
{
    if (mcps__is_any(letter, "pP"))
        return MCPS__UNICODE_PROPERTY;
    if (mcps__is_any(letter, "dDwWsS"))
        return MCPS__CLASS_ESCAPE;
    if (in_class)
        return 0;
    return mcps__is_any(letter, "bB")           ? MCPS__WORD_BOUNDARY
           : mcps__is_any(letter, "123456789k") ? MCPS__BACKREFERENCE
                                                : 0;
}

/* `after` follows the opening parenthesis. */
static unsigned features_of_group(mcps_str after)
{
    if (mcps__starts(after, "?=") || mcps__starts(after, "?!") || mcps__starts(after, "?<=") ||
        mcps__starts(after, "?<!"))
        return MCPS__LOOKAROUND;
    return mcps__starts(after, "?") && mcps__is_any(mcps__byte(after, 1), "imsxu-")
               ? MCPS__INLINE_FLAGS
               : 0;
}

static unsigned features_of_repetition(mcps_str after)
{
    mcps_str counts = mcps__slice(after, 0, mcps__span(after, "0123456789,"));

    for (mcps_str count; mcps__next_word(&counts, ",", &count);)
        if (mcps__to_double(count) >= LONG_REPETITION)
            return MCPS__LONG_REPETITION;
    return 0;
}

static outline outline_of(mcps_str pattern)
{
    outline found = {.starts_anchored = mcps__starts(pattern, "^")};
    bool in_class = false;
    size_t depth = 0;

    for (size_t i = 0; i < pattern.size; i++) {
        char c = pattern.data[i];

        found.ends_anchored = c == '$' && !in_class;
        if (c == '\\')
            found.features |= features_of_escape(mcps__byte(pattern, ++i), in_class);
        else if (in_class || c == '[')
            in_class = !in_class || c != ']';
        else if (c == '(')
            found.features |= features_of_group(mcps__from(pattern, i + 1)), depth++;
        else if (c == ')')
            depth -= depth > 0;
        else if (c == '{')
            found.features |= features_of_repetition(mcps__from(pattern, i + 1));
        else if (c == '|' && depth == 0 &&
                 !(mcps__byte(pattern, i - 1) == '$' && mcps__byte(pattern, i + 1) == '^'))
            found.has_alternatives = true;
    }
    return found;
}

unsigned mcps__pattern_features(mcps_str pattern)
{
    outline found = outline_of(pattern);

    if (!found.starts_anchored || !found.ends_anchored)
        return found.features | MCPS__UNANCHORED | MCPS__PARTIAL;
    return found.features | (found.has_alternatives ? MCPS__PARTIAL : 0);
}

void mcps__put_spelt_out(mcps__buf *out, mcps_str pattern)
{
    bool in_class = false;

    for (size_t i = 0; i < pattern.size; i++) {
        char c = pattern.data[i];
        char letter = mcps__byte(pattern, i + 1);
        const char *members = mcps__lower(letter) == 'd' ? "0-9" : "_A-Za-z0-9";
        /* Beside a `-`, the members would make a range of it. */
        bool touches_range =
            mcps__byte(pattern, i - 1) == '-' ||
            (mcps__byte(pattern, i + 2) == '-' && mcps__byte(pattern, i + 3) != ']');

        if (c != '\\') {
            in_class = c == '[' || (in_class && c != ']');
            mcps__putc(out, c);
            continue;
        }
        if (in_class && mcps__is_any(letter, "dw") && !touches_range)
            mcps__puts(out, members);
        else if (!in_class && mcps__is_any(letter, "dwDW"))
            mcps__putf(out, "[%s%s]", mcps__is_upper(letter) ? "^" : "", members);
        else
            mcps__put(out, mcps__slice(pattern, i, i + 2));
        i++;
    }
}

void mcps__put_padded(mcps__buf *out, mcps_str pattern)
{
    outline found = outline_of(pattern);
    bool grouped = mcps__has(pattern, "|");

    mcps__puts(out, grouped ? "^" ANYTHING "(?:" : found.starts_anchored ? "" : "^" ANYTHING);
    mcps__put(out, pattern);
    mcps__puts(out, grouped ? ")" ANYTHING "$" : found.ends_anchored ? "" : ANYTHING "$");
}
