#include "lsp/scanner.h"

/* No client reads a key this deep, and no config has so many. */
enum { DEEPEST = 64, MOST_NODES = 1000000 };

void mcpl_scan_rest_of_line(scanner *s)
{
    while (!ends_line(s, s->at))
        s->at++;
}

static void skip_past(scanner *s, size_t opening, const char *closing)
{
    size_t size = mcpu_find(mcpu_from(rest(s), opening), mcps_cstr(closing));

    s->at = size == MCPU_NOT_FOUND ? s->text.size : s->at + opening + size + strlen(closing);
}

size_t mcpl_scan_add_node(scanner *s, mcpl_node node)
{
    mcpu_buf *nodes = &s->outline->nodes;

    node.depth = node_at(s, node.parent)->depth + 1;

    bool fits = node.depth <= DEEPEST && MCPU_LENGTH(nodes, mcpl_node) < MOST_NODES;
    if (fits)
        MCPU_PUSH(nodes, mcpl_node, node);
    if (fits && nodes->status == MCPS_OK)
        return MCPU_LENGTH(nodes, mcpl_node) - 1;
    s->at = s->text.size;
    return 0;
}

bool mcpl_scan_note(scanner *s, mcpl_role role, size_t node, token word)
{
    mcpl_place *place = &s->outline->place;
    size_t offset = s->outline->offset;

    if (offset < word.start || offset > word.end || place->end > place->start ||
        (place->role && !word.name.data))
        return false;
    *place = (mcpl_place){role, node, offset, offset};
    if (word.name.data)
        *place = (mcpl_place){role,     node,      word.start,
                              word.end, word.name, is_separator(s, past_spaces(s, word.end))};
    return true;
}

void mcpl_scan_spaces(scanner *s, mcpl_role role, size_t node)
{
    size_t start = s->at;

    s->at = past_spaces(s, start);
    mcpl_scan_note(s, role, node, (token){start, s->at});
}

bool mcpl_scan_is_at_comment(const scanner *s)
{
    return s->is_yaml || s->is_toml ? peek(s) == '#' : mcpu_starts(rest(s), "//");
}

bool mcpl_scan_is_at_key(const scanner *s)
{
    scanner ahead = *s;

    return mcpl_scan_token(&ahead, FLOW_MARKS).end > s->at &&
           is_separator(s, past_spaces(s, ahead.at));
}

/* True if the next line is too far left for the open brackets, and starts a key, a YAML item or a
 * TOML header. */
static bool next_line_is_outside(const scanner *s)
{
    size_t start = s->at + 1;
    scanner next = *s;

    next.at = past_spaces(s, start);
    if (next.at - start >= s->least_indent || mcpl_scan_is_at_comment(&next))
        return false;
    if (s->is_toml && peek(&next) == '[')
        return mcpu_is_lower(
            mcpu_lower(mcpu_byte(rest(&next), 1 + mcpu_starts(rest(&next), "[["))));
    return mcpu_starts(rest(&next), "- ") || mcpl_scan_is_at_key(&next);
}

void mcpl_scan_gap(scanner *s, mcpl_role role, size_t node)
{
    for (mcpl_scan_spaces(s, role, node); s->at < s->text.size;) {
        if (mcpl_scan_is_at_comment(s)) {
            mcpl_scan_rest_of_line(s);
            continue;
        }
        if (mcpu_starts(rest(s), "/*") && !s->is_yaml)
            skip_past(s, 2, "*/");
        else if (!ends_line(s, s->at))
            return;
        else if (next_line_is_outside(s))
            s->text.size = s->at;
        else
            s->at++;
        mcpl_scan_spaces(s, role, node);
    }
}

static token read_quoted(scanner *s)
{
    size_t start = s->at;
    size_t offset = s->outline->offset;
    char quote = s->text.data[s->at++];

    while (!ends_line(s, s->at) && peek(s) != quote)
        s->at += 1U + (quote == '"' && peek(s) == '\\' && !ends_line(s, s->at + 1));

    /* A string that is being typed has no closing quote, or borrows the next one's opening. */
    bool is_closed = peek(s) == quote;
    if (offset > start && offset <= s->at &&
        (!is_closed || mcpu_is_word(mcpu_byte(s->text, s->at + 1)))) {
        s->at = offset + mcpu_span_alnum(mcpu_from(s->text, offset), "_-");
        is_closed = false;
    }

    mcps_str name = mcpu_slice(s->text, start + 1, s->at);
    s->at += is_closed;
    return (token){start, s->at, name};
}

static bool ends_bare_word(const scanner *s, const char *stops)
{
    if (ends_line(s, s->at) || mcpu_is_any(peek(s), stops))
        return true;
    if (!s->is_yaml)
        return is_blank(s, s->at) || is_separator(s, s->at) || mcpl_scan_is_at_comment(s);
    return (peek(s) == ':' && is_blank(s, s->at + 1)) || (peek(s) == '#' && is_blank(s, s->at - 1));
}

token mcpl_scan_token(scanner *s, const char *stops)
{
    size_t start = s->at;

    if (s->is_toml && (mcpu_starts(rest(s), "\"\"\"") || mcpu_starts(rest(s), "'''"))) {
        skip_past(s, 3, peek(s) == '"' ? "\"\"\"" : "'''");
        return (token){SIZE_MAX, s->at};
    }
    if (mcpu_is_any(peek(s), "\"'"))
        return read_quoted(s);
    while (!ends_bare_word(s, stops))
        s->at++;
    while (s->at > start && is_blank(s, s->at - 1))
        s->at--;
    return (token){start, s->at, mcpu_slice(s->text, start, s->at)};
}
