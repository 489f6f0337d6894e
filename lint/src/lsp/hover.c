/* Says what the client does with the key under the cursor. No text of the document is repeated. */
#include "lsp/context.h"

static void put_unknown_key(mcpu_buf *out, const mcpl_context *context)
{
    const mcps__dialect *dialect = context->dialect;
    const mcpl_meaning *outer = &context->meaning;

    if (!outer->is_in_entry || !outer->keys || dialect->is_any_client ||
        (outer->key && (outer->key->flags & MCPS__KEY_OPEN)) ||
        mcpu_is(context->outline.place.name, "<<"))
        return;
    mcpu_putf(out,
              dialect->has_complete_keys ? "%s ignores this key."
                                         : "%s is not known to read this key.",
              dialect->client);
}

static void put_help(mcpu_buf *out, const mcpl_context *context)
{
    const mcps__dialect *dialect = context->dialect;
    mcpl_role role = context->outline.place.role;
    bool is_on_key = role != MCPL_AT_VALUE && (role != MCPL_AT_EITHER || context->meaning.keys);
    mcpl_meaning meaning = is_on_key ? mcpl_meaning_of_key(context) : context->meaning;

    if (meaning.key) {
        mcpu_putf(out, "`%s`: ", meaning.key->name);
        mcpl_put_key_type(out, meaning.key);
        mcpu_puts(out, "\n\n");
        mcpl_put_key_help(out, dialect, &meaning);
    } else if (is_on_key && meaning.level == MCPL_IN_SERVERS) {
        mcpu_putf(out, "The MCP servers that %s loads, %s.", dialect->client,
                  dialect->lists_servers ? "in a list" : "each under its name");
    } else if (is_on_key && meaning.level == MCPL_IN_UNKNOWN) {
        put_unknown_key(out, context);
    }
}

void mcpl_lsp_hover(mcpl_request *request)
{
    mcpu_buf *out = &request->server->body;
    mcpu_buf text = mcpu_buf_make(&out->allocator);
    mcpl_cursor cursor = {request->start.text, request->start.units};
    mcpl_context context;
    const mcpl_place *place = &context.outline.place;

    if (mcpl_find_context(&context, request) && place->end > place->start)
        put_help(&text, &context);
    if (text.size) {
        mcpu_putf(out, "{\"contents\":{\"kind\":\"%s\",\"value\":",
                  request->server->shows_markdown ? "markdown" : "plaintext");
        mcps__put_json_string(out, mcpu_buf_text(&text), false);
        mcpu_puts(out, "},");
        mcpl_put_span(out, &cursor, place->start, place->end);
    }
    mcpu_puts(out, text.size ? "}" : "null");
    mcpu_buf_fail(out, mcpu_buf_finish(&text));
    mcpu_buf_dispose(&context.outline.nodes);
}
