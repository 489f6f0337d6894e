/* What a client does to the entries of its config. */
#include "glue.h"

static mcps_status expand(mcps_doc **out, mcps_doc **value, mcps_variables variables)
{
    mcps_status status = mcpjs_read_argument(value, 0);

    *out = NULL;
    return status == MCPS_OK ? mcps_interpolate(out, *value, mcps_doc_root(*value), &variables)
                             : status;
}

static bool put_name(void *user, mcps_str name, mcps_str *value)
{
    (void)user, (void)value;
    mcpjs_put_text(MCPJS_STRING, name);
    return false;
}

/* Takes a value. Gives the name in each of its references, in the order of their expansion. */
MCPJS_EXPORT(referenced_names, void)
{
    mcps_doc *value;
    mcps_doc *result;

    mcpjs_put(MCPJS_ARRAY, 0);

    mcps_status status = expand(&result, &value, (mcps_variables){put_name});
    mcpjs_put(MCPJS_END, 0);
    mcps_doc_release(result);
    mcps_doc_release(value);
    return mcpjs_finish(status);
}

typedef struct answers {
    mcps_doc *list;
    size_t used;
} answers;

static bool take_answer(void *user, mcps_str name, mcps_str *value)
{
    answers *a = user;
    const mcps_value *answer = mcps_at(mcps_doc_root(a->list), a->used++);

    (void)name;
    *value = mcps_text(answer);
    return mcps_kind_of(answer) == MCPS_STRING;
}

/* Takes the same value, and an array with a string or null for each of those names. */
MCPJS_EXPORT(interpolate, void)
{
    answers a = {0};
    mcps_doc *value = NULL;
    mcps_doc *result = NULL;
    mcps_status status = mcpjs_read_argument(&a.list, 1);

    if (status == MCPS_OK)
        status = expand(&result, &value, (mcps_variables){take_answer, &a});
    mcpjs_put_value(mcps_doc_root(result), value);
    mcps_doc_release(result);
    mcps_doc_release(value);
    mcps_doc_release(a.list);
    return mcpjs_finish(status);
}

/* Takes an entry, as does the next. */
MCPJS_EXPORT(hidden_whitespace, void)
{
    mcps_doc *entry;
    mcps_doc *paths = NULL;
    mcps_status status = mcpjs_read_argument(&entry, 0);

    if (status == MCPS_OK)
        status = mcps_find_hidden_whitespace(&paths, mcps_doc_root(entry), NULL);
    mcpjs_put_value(mcps_doc_root(paths), NULL);
    mcps_doc_release(paths);
    mcps_doc_release(entry);
    return mcpjs_finish(status);
}

MCPJS_EXPORT(entry_fingerprint, void)
{
    char hex[MCPS_ENTRY_FINGERPRINT_SIZE];
    mcps_doc *entry;
    mcps_status status = mcpjs_read_argument(&entry, 0);

    if (status == MCPS_OK)
        status = mcps_entry_fingerprint(hex, mcps_doc_root(entry), NULL);
    if (status == MCPS_OK)
        mcpjs_put_cstr(hex);
    mcps_doc_release(entry);
    return mcpjs_finish(status);
}
