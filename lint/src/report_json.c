#include "reporter.h"

#include "base/unicode.h"

static int append(const char *bytes, size_t size, void *user)
{
    mcps__put(user, (mcps_str){bytes, size});
    return 0;
}

void mcpl_put_json_take(mcps__buf *out, json_t *json, size_t flags)
{
    /* In ASCII, nothing from the input can act on a terminal that the JSON is printed to. */
    if (!json ||
        json_dump_callback(json, append, out, flags | JSON_ENSURE_ASCII | JSON_ENCODE_ANY) != 0)
        mcps__buf_fail(out, MCPS_ERR_NOMEM);
    json_decref(json);
}

mcpl_json_list mcpl_json_list_open(mcps__buf *out, const char *opening)
{
    mcps__puts(out, opening);
    return (mcpl_json_list){out, 0};
}

void mcpl_json_list_take(mcpl_json_list *list, json_t *json)
{
    mcps__puts(list->out, list->count++ ? ",\n  " : "\n  ");
    mcpl_put_json_take(list->out, json, 0);
}

void mcpl_json_list_close(mcpl_json_list *list, const char *closing)
{
    mcps__putf(list->out, "%s%s\n", list->count ? "\n" : "", closing);
}

json_t *mcpl_json_text(mcps_str text)
{
    mcps__buf valid = mcps__buf_make(NULL);

    if (mcps__valid_utf8_prefix(text) == text.size)
        return json_stringn_nocheck(text.data, text.size);
    for (size_t at = 0; at < text.size;) {
        uint32_t point = mcps__next_point(text, &at);

        mcps__put_point(&valid, mcps__is_surrogate(point) ? MCPS__REPLACEMENT : point);
    }
    json_t *json = valid.status == MCPS_OK ? json_stringn_nocheck(valid.data, valid.size) : NULL;
    mcps__buf_dispose(&valid);
    return json;
}

/* A field that does not apply is left out. */
static json_t *with_text(json_t *object, const char *key, const char *text)
{
    if (!text || json_object_set_new_nocheck(object, key, mcpl_json_text(mcps_cstr(text))) == 0)
        return object;
    json_decref(object);
    return NULL;
}

void mcpl_put_report_json(mcpl_json_list *list, const mcpl_report *report)
{
    for (size_t i = 0; i < mcpl_report_count(report); i++) {
        const mcpl_diagnostic *finding = mcpl_report_at(report, i);
        json_t *object = json_pack(
            "{s:o,s:I,s:I,s:s,s:s,s:s,s:s}", "file", mcpl_json_text(mcps_cstr(report->file)),
            "line", (json_int_t)finding->position.line, "column",
            (json_int_t)finding->position.column, "severity", mcpl_severity_name(finding->severity),
            "rule", finding->rule->id, "message", finding->message, "hint", finding->hint);

        object = with_text(with_text(object, "path", finding->path), "tool", finding->tool);
        mcpl_json_list_take(list, with_text(with_text(object, "pointer", finding->pointer),
                                            "target", finding->target));
    }
}
