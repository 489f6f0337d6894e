#include "convert/emit.h"

#include "util/utf8.h"

/* YAML allows 1024 characters for a key without `?`, and one byte takes up to six. */
#define LONGEST_SIMPLE_KEY 160

bool mcpl_is_writable(mcps_str text)
{
    return mcpu_valid_utf8_prefix(text) == text.size;
}

/* What YAML takes for a line end or refuses, and what a terminal would act on or hide. */
static bool needs_escape(uint32_t point)
{
    return mcpu_is_control(point) || mcpu_is_invisible(point) || point == 0x2028 ||
           point == 0x2029 || point == 0xFEFF || point == 0xFFFE || point == 0xFFFF;
}

/* Double quotes, with the escapes that JSON, TOML 1.0 and both YAMLs have in common. */
static void put_quoted(mcpu_buf *out, mcps_str text)
{
    static const char meanings[] = "\"\\\n\r\t";
    static const char letters[] = "\"\\nrt";

    mcpu_putc(out, '"');
    for (size_t at = 0; at < text.size;) {
        uint32_t point = mcpu_next_point(text, &at);

        if (point < 0x80 && mcpu_is_any((int)point, meanings))
            mcpu_putf(out, "\\%c", letters[strchr(meanings, (int)point) - meanings]);
        else if (point <= 0xFFFF && needs_escape(point))
            mcpu_putf(out, "\\u%04x", (unsigned)point);
        else
            mcpu_put_point(out, point);
    }
    mcpu_putc(out, '"');
}

static bool is_bare(mcps_str text)
{
    return text.size > 0 && mcpu_span_alnum(text, "-_") == text.size;
}

static void put_toml_key(mcpu_buf *out, const mcpl_table_name *name)
{
    if (name->parent) {
        put_toml_key(out, name->parent);
        mcpu_putc(out, '.');
    }
    if (is_bare(name->key))
        mcpu_put(out, name->key);
    else
        put_quoted(out, name->key);
}

void mcpl_emit_key(mcpu_buf *out, const mcps_value *key, mcps__syntax syntax)
{
    if (syntax == MCPS__SYNTAX_TOML)
        put_toml_key(out, &(mcpl_table_name){NULL, mcps_text(key)});
    else
        mcpl_emit_inline(out, key, syntax);
    mcpu_puts(out, syntax == MCPS__SYNTAX_TOML ? " = " : ": ");
}

void mcpl_emit_inline(mcpu_buf *out, const mcps_value *value, mcps__syntax syntax)
{
    bool is_object = mcps__is_object(value);
    const char *padding = is_object && value->size && syntax == MCPS__SYNTAX_TOML ? " " : "";

    if (mcps__is_string(value)) {
        put_quoted(out, mcps_text(value));
    } else if (mcps__is_container(value)) {
        mcpu_putc(out, is_object ? '{' : '[');
        for (size_t i = 0; i < value->size; i++) {
            mcpu_puts(out, i ? ", " : padding);
            if (is_object)
                mcpl_emit_key(out, mcps_key_at(value, i), syntax);
            mcpl_emit_inline(out, mcps_at(value, i), syntax);
        }
        mcpu_puts(out, padding);
        mcpu_putc(out, is_object ? '}' : ']');
    } else {
        mcpu_put(out, mcps_text(value));
    }
}

bool mcpl_is_flat(const mcps_value *value)
{
    return mcps_count(value) == 0 || (mcps__is_array(value) && !mcps__is_object(mcps_at(value, 0)));
}

static void put_line_start(mcpu_buf *out, size_t depth)
{
    mcpu_putc(out, '\n');
    mcpu_put_repeated(out, ' ', 2 * depth);
}

static void put_json(mcpu_buf *out, const mcps_value *value, size_t depth)
{
    if (mcpl_is_flat(value)) {
        mcpl_emit_inline(out, value, MCPS__SYNTAX_JSON);
        return;
    }
    mcpu_putc(out, mcps__is_object(value) ? '{' : '[');
    for (size_t i = 0; i < mcps_count(value); i++) {
        mcpu_puts(out, i ? "," : "");
        put_line_start(out, depth + 1);
        if (mcps__is_object(value)) {
            put_quoted(out, mcps_text(mcps_key_at(value, i)));
            mcpu_puts(out, ": ");
        }
        put_json(out, mcps_at(value, i), depth + 1);
    }
    put_line_start(out, depth);
    mcpu_putc(out, mcps__is_object(value) ? '}' : ']');
}

void mcpl_emit_indented(mcpu_buf *out, const mcps_value *value)
{
    put_json(out, value, 0);
}

/* A word that starts with a letter is a string in every YAML, but for these few. */
static void put_yaml_string(mcpu_buf *out, mcps_str text)
{
    if (is_bare(text) && mcpu_is_lower(mcpu_lower(text.data[0])) &&
        !mcpu_in_nocase(text, "y n yes no on off true false null nan inf infinity"))
        mcpu_put(out, text);
    else
        put_quoted(out, text);
}

static void put_yaml(mcpu_buf *out, const mcps_value *value, size_t depth);

static void put_yaml_value(mcpu_buf *out, const mcps_value *value, bool is_item, size_t depth)
{
    if (is_item || mcpl_is_flat(value))
        mcpu_putc(out, ' ');
    else
        put_line_start(out, depth + 1);
    put_yaml(out, value, depth + 1);
}

static void put_yaml_entry(mcpu_buf *out, const mcps_value *key, const mcps_value *value,
                           size_t depth)
{
    bool is_long = mcps_text(key).size > LONGEST_SIMPLE_KEY;

    mcpu_puts(out, is_long ? "? " : "");
    if (key)
        put_yaml(out, key, depth);
    if (is_long)
        put_line_start(out, depth);
    mcpu_putc(out, key ? ':' : '-');
    put_yaml_value(out, value, !key, depth);
}

/* The first entry goes on the line that the caller has started. */
static void put_yaml(mcpu_buf *out, const mcps_value *value, size_t depth)
{
    if (mcps__is_string(value)) {
        put_yaml_string(out, mcps_text(value));
        return;
    }
    if (mcpl_is_flat(value)) {
        mcpl_emit_inline(out, value, MCPS__SYNTAX_YAML_1_2);
        return;
    }
    for (size_t i = 0; i < mcps_count(value); i++) {
        if (i)
            put_line_start(out, depth);
        put_yaml_entry(out, mcps_key_at(value, i), mcps_at(value, i), depth);
    }
}

void mcpl_emit_block(mcpu_buf *out, const mcps_value *value)
{
    put_yaml(out, value, 0);
}

void mcpl_emit_block_value(mcpu_buf *out, const mcps_value *value, bool is_item)
{
    put_yaml_value(out, value, is_item, 0);
}

void mcpl_emit_block_entry(mcpu_buf *out, const mcps_value *key, const mcps_value *value)
{
    put_yaml_entry(out, key, value, 0);
}

/* One header for each server and inline tables below it, so that an entry can be moved whole. */
void mcpl_emit_tables(mcpu_buf *out, const mcpl_table_name *name, const mcps_value *value,
                      bool is_item)
{
    bool is_list = mcps__is_array(value);

    if (is_list && value->size == 0) {
        put_toml_key(out, name);
        mcpu_puts(out, " = []");
    } else if (!name->parent && !is_item && mcps_count(value)) {
        for (size_t i = 0; i < mcps_count(value); i++) {
            mcpl_table_name named = {name, mcps_text(mcps_key_at(value, i))};

            mcpu_puts(out, i ? "\n\n" : "");
            mcpl_emit_tables(out, is_list ? name : &named, mcps_at(value, i), is_list);
        }
    } else {
        mcpu_puts(out, is_item ? "[[" : "[");
        put_toml_key(out, name);
        mcpu_puts(out, is_item ? "]]" : "]");
        for (size_t i = 0; i < mcps_count(value); i++) {
            mcpu_putc(out, '\n');
            mcpl_emit_key(out, mcps_key_at(value, i), MCPS__SYNTAX_TOML);
            mcpl_emit_inline(out, mcps_at(value, i), MCPS__SYNTAX_TOML);
        }
    }
}

void mcpl_emit_file(mcpu_buf *out, const mcps_value *root, mcps__syntax syntax)
{
    if (syntax == MCPS__SYNTAX_TOML)
        mcpl_emit_tables(out, &(mcpl_table_name){NULL, mcps_text(mcps_key_at(root, 0))},
                         mcps_at(root, 0), false);
    else if (syntax == MCPS__SYNTAX_JSON)
        put_json(out, root, 0);
    else
        put_yaml(out, root, 0);
    mcpu_putc(out, '\n');
}
