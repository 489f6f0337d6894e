/* The steps that an outline is made with. The step that passes the cursor records, as the outline's
 * `place`, the role and the node that it was given. */
#ifndef MCPL_LSP_SCANNER_H
#define MCPL_LSP_SCANNER_H

#include "lsp/outline.h"

#define FLOW_MARKS ",[]{}"

typedef struct scanner {
    mcpl_outline *outline;
    mcps_str text;
    size_t at;
    bool is_yaml;
    bool is_toml;
    mcps__trie tables;   /* in TOML, from a node's number and a name to that key's node */
    size_t least_indent; /* of a line that surely belongs to the open brackets; 0 for any line */
} scanner;

typedef struct token {
    size_t start;
    size_t end;
    mcps_str name;
} token;

static inline char peek(const scanner *s)
{
    return mcpu_byte(s->text, s->at);
}

static inline mcps_str rest(const scanner *s)
{
    return mcpu_from(s->text, s->at);
}

static inline bool ends_line(const scanner *s, size_t at)
{
    return at >= s->text.size || mcpu_is_newline(s->text.data[at]);
}

static inline bool is_blank(const scanner *s, size_t at)
{
    return ends_line(s, at) || mcpu_is_any(s->text.data[at], " \t");
}

static inline bool is_separator(const scanner *s, size_t at)
{
    return mcpu_byte(s->text, at) == (s->is_toml ? '=' : ':');
}

static inline size_t past_spaces(const scanner *s, size_t at)
{
    return at + mcpu_span(mcpu_from(s->text, at), " \t");
}

static inline mcpl_node *node_at(const scanner *s, size_t index)
{
    return mcpl_node_at(s->outline, index);
}

void mcpl_scan_rest_of_line(scanner *s);

/* At a limit it ends the scan, and gives the root. */
size_t mcpl_scan_add_node(scanner *s, mcpl_node node);

/* True if the place is in the token. A word wins over the space beside it, and otherwise the first
 * note counts. */
bool mcpl_scan_note(scanner *s, mcpl_role role, size_t node, token word);
void mcpl_scan_spaces(scanner *s, mcpl_role role, size_t node);
bool mcpl_scan_is_at_comment(const scanner *s);

/* True before a word that a separator follows. */
bool mcpl_scan_is_at_key(const scanner *s);

/* Over line ends and comments too. It cuts `text` short before a line that shows the open brackets
 * to be unclosed. */
void mcpl_scan_gap(scanner *s, mcpl_role role, size_t node);

/* It may be empty. */
token mcpl_scan_token(scanner *s, const char *stops);

#endif
