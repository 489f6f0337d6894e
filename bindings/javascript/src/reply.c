/* The result of one call, or its failure. */
#include "glue.h"

static mcpu_buf reply;

bool mcpjs_reply_has_room(void)
{
    return reply.status == MCPS_OK && reply.size <= MCPS_MAX_DUMP_BYTES;
}

void mcpjs_put(mcpjs_token token, size_t number)
{
    const uint32_t words[] = {token, (uint32_t)number};

    if (mcpjs_reply_has_room())
        mcpu_put_bytes(&reply, words, sizeof words);
}

void mcpjs_put_text(mcpjs_token token, mcps_str text)
{
    mcpjs_put(token, text.size);
    if (!mcpjs_reply_has_room())
        return;
    mcpu_put(&reply, text);
    mcpu_put_bytes(&reply, "\0\0\0", -text.size % sizeof(uint32_t));
}

void mcpjs_put_cstr(const char *text)
{
    if (text)
        mcpjs_put_text(MCPJS_STRING, mcps_cstr(text));
    else
        mcpjs_put(MCPJS_ABSENT, 0);
}

/* Past the end of `text` for a value that was changed, or that came from elsewhere. */
static size_t offset_in(mcps_str text, const mcps_value *value)
{
    mcps_str spelling = mcps_spelling(value);

    return spelling.size ? (size_t)((uintptr_t)spelling.data - (uintptr_t)text.data) : SIZE_MAX;
}

static void put_value(const mcps_value *value, mcps_str source)
{
    mcps_kind kind = mcps_kind_of(value);
    size_t offset = offset_in(source, value);

    if (offset < source.size) {
        mcpjs_put(MCPJS_ORIGIN, offset);
        mcpjs_put(MCPJS_COUNT, offset + mcps_spelling(value).size);
    } else if (kind == MCPS_OBJECT || kind == MCPS_ARRAY) {
        mcpjs_put(kind == MCPS_OBJECT ? MCPJS_OBJECT : MCPJS_ARRAY, 0);
        for (size_t i = 0; i < mcps_count(value) && mcpjs_reply_has_room(); i++) {
            if (kind == MCPS_OBJECT)
                put_value(mcps_key_at(value, i), source);
            put_value(mcps_at(value, i), source);
        }
        mcpjs_put(MCPJS_END, 0);
    } else if (kind == MCPS_ABSENT || kind == MCPS_NULL) {
        mcpjs_put(MCPJS_NULL, 0);
    } else if (kind == MCPS_BOOLEAN) {
        mcpjs_put(MCPJS_BOOLEAN, mcps_is_true(value));
    } else {
        mcpjs_put_text(kind == MCPS_STRING ? MCPJS_STRING : MCPJS_NUMBER, mcps_text(value));
    }
}

void mcpjs_put_value(const mcps_value *value, const mcps_doc *source)
{
    put_value(value, mcps_spelling(mcps_doc_root(source)));
}

/* The child that an offset falls in, a member's key included; mcps_count() if there is none. */
static size_t child_at(mcps_str text, const mcps_value *parent, size_t offset)
{
    size_t i = 0;

    for (; i < mcps_count(parent); i++) {
        const mcps_value *child = mcps_at(parent, i);
        const mcps_value *key = mcps_key_at(parent, i);

        if (offset >= offset_in(text, key ? key : child) &&
            offset < offset_in(text, child) + mcps_spelling(child).size)
            break;
    }
    return i;
}

static void put_steps_to(const mcps_value *value, size_t offset)
{
    mcps_str text = mcps_spelling(value);

    mcpjs_put(MCPJS_ARRAY, 0);
    for (size_t i; (i = child_at(text, value, offset)) < mcps_count(value);) {
        if (mcps_key_at(value, i))
            mcpjs_put_value(mcps_key_at(value, i), NULL);
        else
            mcpjs_put(MCPJS_COUNT, i);
        value = mcps_at(value, i);
    }
    mcpjs_put(MCPJS_END, 0);
}

/* The data stays where it is, for the caller to read before its next call. */
static mcpjs_reply hand_over(void)
{
    if (reply.status != MCPS_OK)
        mcpu_buf_dispose(&reply);
    reply.size = 0;
    return reply.data;
}

static mcpjs_reply fail_with(const char *class_name, const char *message, const mcps_error *error,
                             const mcps_doc *source)
{
    mcps_position position = error && !source ? error->position : (mcps_position){0, 0};

    mcpu_buf_dispose(&reply);
    mcpjs_put(MCPJS_FAILURE, 0);
    mcpjs_put_cstr(class_name);
    mcpjs_put_cstr(message);
    mcpjs_put_cstr(error ? error->hint : NULL);
    mcpjs_put(MCPJS_COUNT, position.line);
    mcpjs_put(MCPJS_COUNT, position.column);
    if (error && source)
        put_steps_to(mcps_doc_root(source), error->offset);
    mcpjs_put(MCPJS_END, 0);
    return hand_over();
}

mcpjs_reply mcpjs_fail(const char *class_name, mcps_status status, const mcps_error *error,
                       const mcps_doc *source)
{
    /* Our sinks fail for no other reason. */
    if (status == MCPS_ERR_NOMEM || status == MCPS_ERR_WRITE) {
        mcpu_buf_dispose(&reply);
        return NULL;
    }
    return fail_with(status == MCPS_ERR_LIMIT ? "LimitError" : class_name,
                     error && *error->message ? error->message : mcps_status_text(status), error,
                     source);
}

mcpjs_reply mcpjs_refuse(const char *message)
{
    return fail_with("InputError", message, NULL, NULL);
}

mcpjs_reply mcpjs_finish(mcps_status status)
{
    if (status != MCPS_OK)
        return mcpjs_fail("InputError", status, NULL, NULL);
    if (reply.size > MCPS_MAX_DUMP_BYTES)
        return fail_with("LimitError", "the result passes the limit of 256 MiB", NULL, NULL);
    return hand_over();
}
