#include <mcpschema/redact.h>

#include "base/regex.h"
#include "base/unicode.h"
#include "base/value.h"
#include "config/credentials.h"

enum { SHORTEST_SECRET = 4, SHORTEST_LINE = 8 };

#define SECRET_NAME                                                                                \
    "(?:secret|passw(?:or)?d|passphrase|(?:api|access|secret|private|license|ssh)[_-]?key)"
#define SEPARATOR "(?:\\\\?[\"'])?\\s{0,8}[:=]\\s{0,8}"
#define SCHEME "(?:(?:Bearer|Basic|Token) ++)?"
#define QUOTED_VALUE "\\\\?\"\\K(?:[^\"\\\\]++|\\\\[^\"])++|'\\K[^']++"
#define VALUE "(?:" QUOTED_VALUE "|" SCHEME "\\K[^\\s&,;\"'}]++)"

/* `\K` leaves the label in place, so the reader still learns what was there. */
static const char shapes[] = MCPS__VENDOR_TOKENS
    "|(?i)" MCPS__WORD_START "(?:"
    "(?:gh[pousr]_|github_pat_|sk-)[\\w-]++"
    "|Bearer(?:\\s++|%20)(?:" QUOTED_VALUE "|\\K[^\\s\"']++)"
    "|Basic\\s++\\K(?-i:(?=[A-Za-z0-9+/]{1,200}?[0-9+/=A-Z]))[A-Za-z0-9+/]{6,}+=*+"
    "|Authorization" SEPARATOR "(?:" QUOTED_VALUE "|(?:[A-Za-z]{1,12} ++)?\\K[^\\s\"']++)"
    "|Cookie" SEPARATOR "(?:" QUOTED_VALUE "|\\K[^\\r\\n\"']++)"
    "|key=" VALUE ")"
    "|" SECRET_NAME SEPARATOR VALUE
    /* Parsers say "unexpected token: x", so after a bare colon it takes a digit. */
    "|token(?:(?=[\"'\\\\=])|(?=\\s{0,8}[:=]\\s{0,8}(?:[\"']|\\S{0,200}?\\d)))" SEPARATOR VALUE
    "|://[^\\s/:@]{0,256}+:(?!\\d++/)\\K\\S{1,256}(?=@)"
    "|://\\K[\\w-]{16,256}+(?=@)";

struct mcps_redactor {
    mcps_doc *strings;
    mcps__regex *shapes;
    mcps__buf secrets; /* of mcps_str */
};

mcps_status mcps_redactor_new(mcps_redactor **out, const mcps_allocator *allocator)
{
    mcps_doc *strings = mcps__doc_new(allocator);
    mcps__regex *regex = mcps__regex_new(shapes, allocator);

    *out = strings && regex ? mcps__alloc(strings, sizeof **out) : NULL;
    if (!*out) {
        mcps__regex_free(regex);
        mcps_doc_release(strings);
        return MCPS_ERR_NOMEM;
    }
    **out = (mcps_redactor){strings, regex, mcps__buf_make(allocator)};
    return MCPS_OK;
}

void mcps_redactor_free(mcps_redactor *redactor)
{
    if (!redactor)
        return;
    mcps__regex_free(redactor->shapes);
    mcps__buf_dispose(&redactor->secrets);
    mcps_doc_release(redactor->strings);
}

static mcps_status add_exactly(mcps_redactor *redactor, mcps_str secret)
{

    mcps_str copy = mcps__copy(redactor->strings, secret);
    if (copy.size == 0)
        return MCPS_ERR_NOMEM;
    MCPS__PUSH(&redactor->secrets, mcps_str, copy);
    return redactor->secrets.status;
}

static void put_percent_encoded(mcps__buf *buf, mcps_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (mcps__span_alnum(mcps__slice(text, i, i + 1), "-._~"))
            mcps__putc(buf, text.data[i]);
        else
            mcps__putf(buf, "%%%02X", (unsigned char)text.data[i]);
    }
}

static void put_backslashed(mcps__buf *buf, mcps_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            mcps__putc(buf, '\\');
        mcps__putc(buf, text.data[i]);
    }
}

/* A server quotes it in an address, or in a line of JSON. */
static mcps_status add_with_spellings(mcps_redactor *redactor, mcps_str secret)
{
    static void (*const spellings[])(mcps__buf *, mcps_str) = {put_percent_encoded,
                                                               put_backslashed};
    mcps_status status = add_exactly(redactor, secret);

    for (size_t i = 0; status == MCPS_OK && i < MCPS__COUNT(spellings); i++) {
        mcps__buf spelt = mcps__buf_make(&redactor->strings->allocator);

        spellings[i](&spelt, secret);
        status = spelt.status;
        if (status == MCPS_OK && spelt.size > secret.size)
            status = add_exactly(redactor, mcps__buf_text(&spelt));
        mcps__buf_dispose(&spelt);
    }
    return status;
}

mcps_status mcps_redactor_add(mcps_redactor *redactor, mcps_str secret)
{
    mcps_status status =
        secret.size < SHORTEST_SECRET ? MCPS_OK : add_with_spellings(redactor, secret);
    mcps_str rest = secret;

    /* A log is redacted line by line, and a key has many. */
    for (mcps_str line; status == MCPS_OK && mcps__next_word(&rest, "\r\n", &line);)
        if (line.size < secret.size && mcps__trim(line).size >= SHORTEST_LINE)
            status = add_with_spellings(redactor, mcps__trim(line));
    return status;
}

/* Marking first means that overlapping secrets leave no piece of either behind. */
static mcps_status mark(const mcps_redactor *redactor, mcps_str text, char *hidden)
{
    mcps_str match;

    for (size_t i = 0; i < MCPS__LENGTH(&redactor->secrets, mcps_str); i++) {
        mcps_str secret = MCPS__ITEMS(&redactor->secrets, mcps_str)[i];

        for (size_t at = 0, found;
             (found = mcps__find(mcps__from(text, at), secret)) != MCPS__NOT_FOUND; at += found + 1)
            memset(hidden + at + found, 1, secret.size);
    }
    for (size_t at = 0; at < text.size; at = (size_t)(match.data - text.data) + match.size) {
        mcps_status status = mcps__regex_find(redactor->shapes, text, at, &match);

        if (status == MCPS_ERR_NOMEM)
            return status;
        if (status != MCPS_OK)
            match = mcps__from(text, at); /* what could not be searched is not shown */
        if (!match.data)
            break;
        memset(hidden + (match.data - text.data), 1, match.size);
    }
    return MCPS_OK;
}

mcps_status mcps_redact(const mcps_redactor *redactor, mcps_str text, mcps_sink sink)
{
    const mcps_allocator *allocator = &redactor->strings->allocator;
    mcps__buf out = mcps__buf_over(sink, allocator);
    char *hidden = mcps__calloc(allocator, text.size);

    mcps__buf_fail(&out, hidden ? mark(redactor, text, hidden) : MCPS_ERR_NOMEM);
    for (size_t i = 0; hidden && i < text.size && out.status == MCPS_OK; i++) {
        if (!hidden[i])
            mcps__putc(&out, text.data[i]);
        else if (i == 0 || !hidden[i - 1])
            mcps__puts(&out, "[REDACTED]");
    }
    mcps__free(allocator, hidden);
    return mcps__buf_finish(&out);
}
