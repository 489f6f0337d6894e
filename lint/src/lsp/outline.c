/* The nesting of JSON, TOML and YAML. All three write a list or a mapping in brackets alike. */
#include "lsp/scanner.h"

#include "lsp/cursor.h"

/* In TOML a later line may add to a table. */
static size_t find_table(scanner *s, size_t parent, mcps_str name)
{
    mcpu_buf key = mcpu_buf_make(&s->outline->nodes.allocator);

    mcpu_putf(&key, "%zu %.*s", parent, MCPU_SHOW(name));

    size_t node = mcps__trie_get(&s->tables, mcpu_buf_text(&key));
    if (node == MCPU_NOT_FOUND) {
        node = mcpl_scan_add_node(s, (mcpl_node){parent, name});
        mcpu_buf_fail_if(&key, !mcps__trie_set(&s->tables, mcpu_buf_text(&key), node));
    }
    mcpu_buf_fail(&s->outline->nodes, mcpu_buf_finish(&key));
    return node;
}

static size_t add_key(scanner *s, mcpl_role role, size_t parent, token key)
{
    bool is_at_place = mcpl_scan_note(s, role, parent, key);
    size_t node = s->is_toml ? find_table(s, parent, key.name)
                             : mcpl_scan_add_node(s, (mcpl_node){parent, key.name});

    node_at(s, node)->is_written |= !is_at_place;
    return node;
}

/* In TOML it may be dotted. */
static size_t scan_key(scanner *s, mcpl_role role, size_t node)
{
    for (;;) {
        node = add_key(s, role, node, mcpl_scan_token(s, s->is_toml ? "." FLOW_MARKS : FLOW_MARKS));
        s->at = past_spaces(s, s->at);
        if (!s->is_toml || peek(s) != '.')
            return node;
        s->at = past_spaces(s, s->at + 1);
        if (node_at(s, node)->last_item)
            node = node_at(s, node)->last_item;
    }
}

static void scan_value(scanner *s, size_t node, const char *stops);

static void scan_member(scanner *s, size_t parent)
{
    size_t node = scan_key(s, MCPL_AT_KEY, parent);

    if (is_separator(s, s->at)) {
        s->at++;
        mcpl_scan_gap(s, MCPL_AT_VALUE, node);
    } else if (!mcpu_is_any(peek(s), "{[")) {
        return;
    }
    /* The value may still be missing. */
    if (!mcpl_scan_is_at_key(s))
        scan_value(s, node, FLOW_MARKS);
}

static void scan_mapping(scanner *s, size_t node)
{
    for (s->at++; mcpl_scan_gap(s, MCPL_AT_KEY, node), s->at < s->text.size && peek(s) != '}';) {
        if (mcpu_is_any(peek(s), ",]"))
            s->at++;
        else
            scan_member(s, node);
    }
    s->at += s->at < s->text.size;
}

static void scan_list(scanner *s, size_t node)
{
    for (s->at++; s->at < s->text.size;) {
        size_t item = mcpl_scan_add_node(s, (mcpl_node){node, .is_item = true});

        mcpl_scan_gap(s, MCPL_AT_VALUE, item);
        /* A list that is not closed ends at the next key, or with its mapping. */
        if (peek(s) == '}' || mcpl_scan_is_at_key(s))
            return;

        size_t start = s->at;
        scan_value(s, item, FLOW_MARKS);
        if (s->at == start && s->at < s->text.size && s->text.data[s->at++] == ']')
            return;
    }
}

static void scan_value(scanner *s, size_t node, const char *stops)
{
    if (peek(s) == '{') {
        scan_mapping(s, node);
    } else if (peek(s) == '[') {
        scan_list(s, node);
    } else {
        token word = mcpl_scan_token(s, stops);

        node_at(s, node)->word = word.name;
        if (word.end > word.start)
            mcpl_scan_note(s, MCPL_AT_VALUE, node, word);
    }
}

/* In YAML and TOML, a bracket that is not yet closed must not swallow the rest of the file. */
static void scan_indented_value(scanner *s, size_t node, size_t least_indent)
{
    s->least_indent = least_indent;
    scan_value(s, node, "");
    s->least_indent = 0;
    s->text = s->outline->text;
}

static size_t scan_toml_header(scanner *s)
{
    bool is_array = mcpu_starts(rest(s), "[[");

    s->at = past_spaces(s, s->at + 1 + is_array);

    size_t table = scan_key(s, MCPL_AT_HEADER, 0);
    if (!is_array)
        return table;

    size_t item = mcpl_scan_add_node(s, (mcpl_node){table, .is_item = true});
    node_at(s, table)->last_item = item;
    return item;
}

static void scan_toml(scanner *s)
{
    for (size_t table = 0; mcpl_scan_gap(s, MCPL_AT_KEY, table), s->at < s->text.size; s->at++) {
        if (peek(s) == '[') {
            table = scan_toml_header(s);
        } else {
            size_t column = s->at - (mcpu_find_last(mcpu_slice(s->text, 0, s->at), "\r\n") + 1);
            size_t node = scan_key(s, MCPL_AT_KEY, table);

            if (is_separator(s, s->at)) {
                s->at++;
                mcpl_scan_spaces(s, MCPL_AT_VALUE, node);
                scan_indented_value(s, node, column + 1);
            }
        }
        mcpl_scan_rest_of_line(s);
        if (s->at == s->text.size)
            return;
    }
}

/* The node that something in this column belongs to. A list may be as far left as its key. */
static size_t yaml_parent(const scanner *s, size_t node, size_t column, bool is_item)
{
    while (node && node_at(s, node)->indent + (!is_item || node_at(s, node)->is_item) > column)
        node = node_at(s, node)->parent;
    return node;
}

static void skip_yaml_properties(scanner *s, mcpl_role role, size_t node)
{
    for (mcpl_scan_spaces(s, role, node); mcpu_is_any(peek(s), "&!"); s->at = past_spaces(s, s->at))
        while (!is_blank(s, s->at))
            s->at++;
}

/* Returns the last node that the line opens, or else `node`. */
static size_t scan_yaml_line(scanner *s, size_t node)
{
    size_t start = s->at;
    size_t offset = s->outline->offset;

    s->at = past_spaces(s, start);

    bool is_empty = ends_line(s, s->at);
    size_t column = (is_empty ? offset : s->at) - start;
    if (mcpl_scan_is_at_comment(s) ||
        (node_at(s, node)->is_closed && column > node_at(s, node)->indent))
        return node;
    if (is_empty) {
        mcpl_scan_note(s, MCPL_AT_EITHER, yaml_parent(s, node, column, false),
                       (token){start, s->at});
        return node;
    }
    while (peek(s) == '-' && is_blank(s, s->at + 1)) {
        column = s->at++ - start;
        node = mcpl_scan_add_node(
            s, (mcpl_node){yaml_parent(s, node, column, true), .indent = column, .is_item = true});
        s->at += !ends_line(s, s->at);
        skip_yaml_properties(s, MCPL_AT_EITHER, node);
    }
    if (ends_line(s, s->at) || mcpl_scan_is_at_comment(s))
        return node;
    column = s->at - start;
    node = yaml_parent(s, node, column, false);
    if (!mcpu_is_any(peek(s), "{[")) {
        token key = mcpl_scan_token(s, "");

        s->at = past_spaces(s, s->at);
        if (!is_separator(s, s->at)) {
            mcpl_scan_note(s, MCPL_AT_EITHER, node, key);
            return node;
        }
        s->at++;
        node = add_key(s, MCPL_AT_KEY, node, key);
        node_at(s, node)->indent = column;
        skip_yaml_properties(s, MCPL_AT_VALUE, node);
    }
    node_at(s, node)->is_closed = node && !ends_line(s, s->at) && !mcpl_scan_is_at_comment(s);
    scan_indented_value(s, node, node ? node_at(s, node)->indent + 1 : 0);
    return node;
}

void mcpl_outline_scan(mcpl_outline *outline, const mcps_allocator *allocator)
{
    scanner s = {outline,
                 outline->text,
                 mcpl_mark_size(outline->text),
                 mcps__is_yaml_syntax(outline->syntax),
                 outline->syntax == MCPS__SYNTAX_TOML,
                 mcps__trie_make(allocator)};

    outline->nodes = mcpu_buf_make(allocator);
    MCPU_PUSH(&outline->nodes, mcpl_node, {0});
    if (outline->nodes.status != MCPS_OK)
        return;
    if (s.is_toml) {
        scan_toml(&s);
    } else if (s.is_yaml) {
        for (size_t node = 0; s.at <= s.text.size; s.at++) {
            node = scan_yaml_line(&s, node);
            mcpl_scan_rest_of_line(&s);
        }
    } else {
        mcpl_scan_gap(&s, MCPL_AT_NOTHING, 0);
        scan_value(&s, 0, "");
    }
    mcps__trie_dispose(&s.tables);
}

const mcpl_node *mcpl_outline_child(const mcpl_outline *outline, size_t parent, const char *name)
{
    for (size_t i = parent + 1; i < MCPU_LENGTH(&outline->nodes, mcpl_node); i++) {
        const mcpl_node *node = mcpl_node_at(outline, i);

        if (node->parent == parent && node->is_written && mcpu_is(node->name, name))
            return node;
    }
    return NULL;
}
