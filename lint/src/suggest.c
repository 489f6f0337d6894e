#include "suggest.h"

enum { LONGEST = 48, MOST_EDITS = 3, FAR = 100 };

static bool is_separator(char c)
{
    return c == '_' || c == '-' || c == '.' || c == ' ';
}

/* Returns LONGEST for a name that does not fit. */
static size_t fold(char out[LONGEST], mcps_str name)
{
    size_t size = 0;

    if (name.size > (size_t)LONGEST * 2)
        return LONGEST;
    for (size_t i = 0; i < name.size && size < LONGEST; i++)
        if (!is_separator(name.data[i]))
            out[size++] = mcps__lower(name.data[i]);
    return size;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many of the letters in `a` are nowhere in `b`. Each takes an edit, and this is quicker. */
static size_t count_strangers(const char *a, size_t a_size, const char *b, size_t b_size)
{
    uint64_t letters = 0;
    size_t count = 0;

    for (size_t i = 0; i < b_size; i++)
        letters |= UINT64_C(1) << (b[i] & 63);
    for (size_t i = 0; i < a_size; i++)
        count += !(letters >> (a[i] & 63) & 1);
    return count;
}

size_t mcpl_distance(mcps_str a, mcps_str b)
{
    char x[LONGEST];
    char y[LONGEST];
    size_t rows[3][LONGEST + 1];
    size_t n = fold(x, a);
    size_t m = fold(y, b);

    if (n == LONGEST || m == LONGEST || n > m + MOST_EDITS || m > n + MOST_EDITS ||
        count_strangers(x, n, y, m) > MOST_EDITS || count_strangers(y, m, x, n) > MOST_EDITS)
        return FAR;
    for (size_t i = 0; i <= n; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];

        for (size_t j = 0; j <= m; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (x[i - 1] != y[j - 1]));
            if (i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1])
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[n % 3][m];
}

mcpl_suggestion mcpl_suggest(mcps_str typed)
{
    return (mcpl_suggestion){typed, {"", 0}, FAR};
}

bool mcpl_consider(mcpl_suggestion *suggestion, mcps_str word)
{
    size_t distance = mcpl_distance(suggestion->typed, word);
    size_t shorter = least(word.size, suggestion->typed.size);
    size_t allowed = shorter < 2 ? 0 : shorter < 6 ? 1 : shorter < 12 ? 2 : MOST_EDITS;

    if (distance > allowed || distance >= suggestion->distance)
        return false;
    suggestion->best = word;
    suggestion->distance = distance;
    return true;
}

mcps_str mcpl_nearest(mcps_str typed, const char *words)
{
    mcpl_suggestion suggestion = mcpl_suggest(typed);
    mcps_str rest = mcps_cstr(words);

    for (mcps_str word; mcps__next_word(&rest, " ", &word);)
        mcpl_consider(&suggestion, word);
    return suggestion.best;
}
