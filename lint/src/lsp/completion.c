/* Completes the owning client's keys, and the words that they take. */
#include "lsp/context.h"

enum { KIND_PROPERTY = 10, KIND_VALUE = 12 };

typedef struct completer {
    mcpl_context context;
    mcpu_buf *out;
    mcpl_cursor cursor;
    mcpu_buf text;
    size_t count;
} completer;

static const mcpl_place *place_of(const completer *c)
{
    return &c->context.outline.place;
}

/* The quote that the word at the place starts with, or "". */
static const char *typed_quote(const completer *c)
{
    const mcpl_place *place = place_of(c);
    char first = mcpu_byte(mcpu_slice(c->cursor.text, place->start, place->end), 0);

    return first == '"' ? "\"" : first == '\'' ? "'" : "";
}

static const char *quote_for(const completer *c, bool is_needed)
{
    if (c->context.outline.syntax == MCPS__SYNTAX_JSON || (is_needed && !*typed_quote(c)))
        return "\"";
    return typed_quote(c);
}

static void put_text_as(completer *c, const char *member)
{
    mcpu_putf(c->out, ",\"%s\":", member);
    mcps__put_json_string(c->out, mcpu_buf_text(&c->text), false);
    mcpu_truncate(&c->text, 0);
}

/* The item puts `c->text` in place of the word at the cursor. An editor filters items by that whole
 * word, so `filterText` has its quotes. */
static void begin_item(completer *c, mcps_str label, int kind, bool is_unlikely)
{
    mcpl_put_comma(c->out);
    mcpu_putf(c->out, "{\"label\":\"%.*s\",\"kind\":%d,\"sortText\":\"%d%02zu\",\"textEdit\":{",
              MCPU_SHOW(label), kind, is_unlikely, c->count++);
    mcpl_put_span(c->out, &c->cursor, place_of(c)->start, place_of(c)->end);
    put_text_as(c, "newText");
    mcpu_putc(c->out, '}');
    mcpu_putf(&c->text, "%s%.*s%s", typed_quote(c), MCPU_SHOW(label), typed_quote(c));
    put_text_as(c, "filterText");
}

static bool is_table(const mcps__key *key)
{
    return !key || key->children || key->type == MCPS__TYPE_STRING_MAP ||
           key->type == MCPS__TYPE_MAP;
}

static const char *separator_for(const completer *c, const mcps__key *key)
{
    mcps__syntax syntax = c->context.outline.syntax;

    if (place_of(c)->has_separator || place_of(c)->role == MCPL_AT_HEADER)
        return "";
    if (syntax == MCPS__SYNTAX_TOML)
        return mcpu_byte(c->cursor.text, place_of(c)->end) == '.' ? "" : " = ";
    return place_of(c)->role == MCPL_AT_EITHER && is_table(key) ? ":" : ": ";
}

/* `key` is NULL for one that leads to the servers. */
static void offer_key(completer *c, mcps_str name, const mcps__key *key, bool is_unlikely)
{
    const char *quote = quote_for(c, false);

    mcpu_put(&c->text, name);

    bool is_left_out = place_of(c)->role == MCPL_AT_HEADER
                           ? !is_table(key)
                           : mcpl_outline_child(&c->context.outline, place_of(c)->node,
                                                mcpu_buf_cstr(&c->text)) != NULL;
    mcpu_truncate(&c->text, 0);
    if (is_left_out)
        return;
    mcpu_putf(&c->text, "%s%.*s%s%s", quote, MCPU_SHOW(name), quote, separator_for(c, key));
    begin_item(c, name, KIND_PROPERTY, is_unlikely);
    if (key) {
        mcpl_meaning setting = c->context.meaning;

        setting.section = setting.key;
        setting.key = key;
        mcpl_put_key_type(&c->text, key);
        put_text_as(c, "detail");
        mcpl_put_key_help(&c->text, c->context.dialect, &setting);
        put_text_as(c, "documentation");
    }
    mcpu_putc(c->out, '}');
}

/* The flag of the keys that are for the other transport than the entry's; 0 if it has none yet. */
static unsigned other_transport(const mcpl_context *context)
{
    unsigned flag = 0;

    for (const mcps__key *key = context->dialect->keys; context->meaning.is_in_entry && key->name;
         key++) {
        const mcpl_node *node =
            mcpl_outline_child(&context->outline, context->meaning.entry, key->name);
        mcps_transport transport;

        if (node && key->field == MCPS_FIELD_TRANSPORT &&
            mcps__transport_named(context->dialect, node->word, &transport))
            return transport == MCPS_TRANSPORT_STDIO ? MCPS__KEY_HTTP_ONLY : MCPS__KEY_STDIO_ONLY;
        if (node && (key->field == MCPS_FIELD_COMMAND || key->field == MCPS_FIELD_URL))
            flag = key->field == MCPS_FIELD_URL ? MCPS__KEY_STDIO_ONLY : MCPS__KEY_HTTP_ONLY;
    }
    return flag;
}

static void offer_keys(completer *c)
{
    mcpl_meaning meaning = c->context.meaning;
    unsigned unlikely = other_transport(&c->context) | MCPS__KEY_ALIAS | MCPS__KEY_UNCONFIRMED;
    mcps_str next;

    if (meaning.level == MCPL_IN_PARENT && mcpu_next_word(&meaning.way, ".", &next))
        offer_key(c, next, NULL, false);
    if (meaning.level == MCPL_IN_HOLDER)
        offer_key(c, mcps_cstr(c->context.dialect->root_key), NULL, false);
    for (const mcps__key *key = meaning.keys; key && key->name; key++)
        if (!(key->flags & (MCPS__KEY_REFUSED | MCPS__KEY_IGNORED)))
            offer_key(c, mcps_cstr(key->name), key, key->flags & unlikely);
}

static void offer_words(completer *c)
{
    const mcpl_meaning *meaning = &c->context.meaning;
    bool is_yaml = mcps__is_yaml_syntax(c->context.outline.syntax);
    bool needs_space = is_yaml && mcpu_byte(c->cursor.text, place_of(c)->start - 1) == ':';
    mcpu_buf words = mcpu_buf_make(&c->text.allocator);

    if (meaning->key && meaning->is_item == (meaning->key->type == MCPS__TYPE_STRING_LIST))
        mcpl_put_words(&words, c->context.dialect, meaning->key);

    mcps_str rest = mcpu_buf_text(&words);
    for (mcps_str word; mcpu_next_word(&rest, " ", &word);) {
        /* YAML would take a revision for a date. */
        const char *quote = mcpu_in(word, "true false")
                                ? ""
                                : quote_for(c, !is_yaml || mcpu_is_digit(word.data[0]));

        mcpu_putf(&c->text, "%s%s%.*s%s", needs_space ? " " : "", quote, MCPU_SHOW(word), quote);
        begin_item(c, word, KIND_VALUE, false);
        mcpu_putc(c->out, '}');
    }
    mcpu_buf_fail(c->out, mcpu_buf_finish(&words));
}

void mcpl_lsp_complete(mcpl_request *request)
{
    mcpu_buf *out = &request->server->body;
    completer c = {.out = out,
                   .cursor = {request->start.text, request->start.units},
                   .text = mcpu_buf_make(&out->allocator)};

    mcpu_putc(out, '[');
    if (mcpl_find_context(&c.context, request)) {
        mcpl_role role = place_of(&c)->role;

        if (role != MCPL_AT_VALUE)
            offer_keys(&c);
        if (role == MCPL_AT_VALUE || (role == MCPL_AT_EITHER && !c.context.meaning.keys))
            offer_words(&c);
    }
    mcpu_putc(out, ']');
    mcpu_buf_fail(out, mcpu_buf_finish(&c.text));
    mcpu_buf_dispose(&c.context.outline.nodes);
}
