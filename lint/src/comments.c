#include "comments.h"

static size_t end_of_line(mcps_str text, size_t at)
{
    while (at < text.size && !mcps__is_newline(text.data[at]))
        at++;
    return at;
}

static void mark_scalars(char *in_scalar, const mcps_doc *doc, const mcps_value *value)
{
    size_t offset = value ? mcps__offset(doc, value) : MCPS__NOT_FOUND;

    for (size_t i = 0; i < mcps_count(value); i++) {
        mark_scalars(in_scalar, doc, mcps_key_at(value, i));
        mark_scalars(in_scalar, doc, mcps_at(value, i));
    }
    if (offset == MCPS__NOT_FOUND || mcps__is_container(value))
        return;

    /* The line that opens a block scalar may end in a comment. */
    mcps_str span = value->span;
    size_t start = mcps__is_any(mcps__byte(span, 0), "|>") ? end_of_line(span, 0) : 0;
    memset(in_scalar + offset + start, 1, span.size - start);
}

/* A string that is not closed ends with its line. */
static size_t end_of_string(mcps_str text, size_t at, mcps__syntax syntax)
{
    char quote = text.data[at];
    const char *triple = quote == '"' ? "\"\"\"" : "'''";
    bool is_long = syntax == MCPS__SYNTAX_TOML && mcps__starts(mcps__from(text, at), triple);

    for (at += is_long ? 3 : 1; at < text.size; at++) {
        char c = text.data[at];

        if (c == '\\' && quote == '"')
            at++;
        else if (is_long && mcps__starts(mcps__from(text, at), triple))
            return at + mcps__span(mcps__slice(text, at, at + 5), triple);
        else if (!is_long && (c == quote || mcps__is_newline(c)))
            return at + 1;
    }
    return text.size;
}

/* `at` itself if no comment starts there. */
static size_t end_of_comment(mcps_str text, size_t at, mcps__syntax syntax)
{
    mcps_str rest = mcps__from(text, at);

    if (mcps__starts(rest, syntax == MCPS__SYNTAX_JSON ? "//" : "#"))
        return end_of_line(text, at);
    if (syntax != MCPS__SYNTAX_JSON || !mcps__starts(rest, "/*"))
        return at;

    size_t size = mcps__find(mcps__from(rest, 2), mcps_cstr("*/"));
    return size == MCPS__NOT_FOUND ? text.size : at + size + strlen("/**/");
}

/* Quotes are followed in YAML too, for the values that a duplicate key left out of the tree. */
static void scan(mcps__buf *out, mcps_str text, mcps__syntax syntax, const char *in_scalar)
{
    for (size_t at = 0; at < text.size;) {
        bool is_free = !in_scalar || !in_scalar[at];
        size_t end = is_free ? end_of_comment(text, at, syntax) : at;

        if (end > at)
            MCPS__PUSH(out, mcps_str, mcps__slice(text, at, end));
        else if (is_free && mcps__is_any(text.data[at], "\"'"))
            end = end_of_string(text, at, syntax);
        else
            end++;
        at = end;
    }
}

void mcpl_find_comments(mcps__buf *out, const mcps_doc *doc, mcps__syntax syntax)
{
    if (syntax == MCPS__SYNTAX_JSON || syntax == MCPS__SYNTAX_TOML) {
        scan(out, doc->text, syntax, NULL);
        return;
    }
    char *in_scalar = mcps__calloc(&out->allocator, doc->text.size + 1);
    if (!in_scalar) {
        mcps__buf_fail(out, MCPS_ERR_NOMEM);
    } else if (doc->root) {
        mark_scalars(in_scalar, doc, doc->root);
        scan(out, doc->text, syntax, in_scalar);
    }
    mcps__free(&out->allocator, in_scalar);
}
