/* The hash that Hermes takes of the settings that decide a server's tools. */
#include "base/sha256.h"
#include "write/json_write.h"

#include <mcpschema/config.h>

static void put_setting(mcps__buf *buf, const char *before, const mcps_value *value,
                        const char *absent)
{
    mcps__puts(buf, before);
    if (value)
        mcps__put_canonical(buf, value, MCPS__CANON_PYTHON);
    else
        mcps__puts(buf, absent);
}

static int by_value(const void *a, const void *b)
{
    return mcps__compare_scalars(*(const mcps__ref *)a, *(const mcps__ref *)b);
}

/* Python sorts strings, or numbers, or booleans; it refuses a mixture. */
static bool can_be_sorted(const mcps_value *a, const mcps_value *b)
{
    if (mcps__is_number(a))
        return mcps__is_number(b);
    return a->kind == b->kind && (a->kind == MCPS_STRING || a->kind == MCPS_BOOLEAN);
}

static void put_filter(mcps__buf *buf, const char *before, const mcps_value *filter)
{
    mcps__buf entries = mcps__buf_make(&buf->allocator);

    if (mcps__is_container(filter)) {
        for (size_t i = 0; i < filter->size; i++)
            MCPS__PUSH(&entries, mcps__ref,
                       mcps__is_array(filter) ? filter->items[i] : filter->members[i].key);
    } else if (mcps__is_truthy(filter)) {
        MCPS__PUSH(&entries, mcps__ref, filter);
        if (!mcps__is_string(filter))
            mcps__buf_fail(buf, MCPS_ERR_VALUE);
    }
    mcps__buf_sort(&entries, sizeof(mcps__ref), by_value);
    mcps__puts(buf, before);
    mcps__putc(buf, '[');

    const mcps__ref *sorted = MCPS__ITEMS(&entries, mcps__ref);
    for (size_t i = 0; i < MCPS__LENGTH(&entries, mcps__ref); i++) {
        if (i > 0 && !can_be_sorted(sorted[i - 1], sorted[i]))
            mcps__buf_fail(buf, MCPS_ERR_VALUE);
        put_setting(buf, i ? "," : "", sorted[i], "");
    }
    mcps__putc(buf, ']');
    mcps__buf_fail(buf, mcps__buf_finish(&entries));
}

mcps_status mcps_entry_fingerprint(char out[MCPS_ENTRY_FINGERPRINT_SIZE], const mcps_value *entry,
                                   const mcps_allocator *allocator)
{
    const mcps_value *args = mcps_get(entry, "args");
    const mcps_value *tools = mcps_get(entry, "tools");
    mcps__buf text = mcps__buf_make(allocator);
    char digest[MCPS_FINGERPRINT_SIZE] = "";

    if (!mcps__is_object(entry) || (mcps__is_truthy(tools) && !mcps__is_object(tools)))
        mcps__buf_fail(&text, MCPS_ERR_VALUE);
    put_setting(&text, "{\"args\":", mcps__is_truthy(args) ? args : NULL, "[]");
    put_setting(&text, ",\"command\":", mcps_get(entry, "command"), "null");
    put_filter(&text, ",\"tools_exclude\":", mcps_get(tools, "exclude"));
    put_filter(&text, ",\"tools_include\":", mcps_get(tools, "include"));
    put_setting(&text, ",\"transport\":", mcps_get(entry, "transport"), "null");
    put_setting(&text, ",\"url\":", mcps_get(entry, "url"), "null");
    mcps__putc(&text, '}');
    if (text.status == MCPS_OK)
        mcps__sha256_hex(digest, mcps__buf_text(&text));
    memcpy(out, digest, MCPS_ENTRY_FINGERPRINT_SIZE - 1);
    out[MCPS_ENTRY_FINGERPRINT_SIZE - 1] = '\0';
    return mcps__buf_finish(&text);
}
