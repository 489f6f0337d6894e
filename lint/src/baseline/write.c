/* One entry to a line, sorted, so that two branches' changes to a baseline merge. */
#include "baseline/baseline.h"

#include "write/json_write.h"

/* Those between `rule` and `hash` are only for a reader. */
enum { FILE_NAME, RULE, PATH, TOOL, POINTER, TARGET, HASH, FIELD_COUNT };
static const char *const keys[FIELD_COUNT] = {"file",    "rule",   "path", "tool",
                                              "pointer", "target", "hash"};

static void add_line(mcpl_baseline_draft *draft, const mcps_str fields[FIELD_COUNT])
{
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (fields[i].size == 0 && i != RULE)
            continue;
        mcpu_putf(&draft->lines, "%s\"%s\": ", i ? ", " : "{", keys[i]);
        mcps__put_json_string(&draft->lines, fields[i], true);
    }
    mcpu_put_bytes(&draft->lines, "}", sizeof "}");
    draft->count++;
}

void mcpl_draft_add_finding(mcpl_baseline_draft *draft, mcps_str file,
                            const mcpl_diagnostic *finding)
{
    mcpu_buf pointer = mcpu_buf_make(&draft->lines.allocator);
    char hash[MCPL_IDENTITY_SIZE];

    mcpu_buf_fail(&draft->lines,
                  mcpl_identify(hash, finding, finding->value_hash, &draft->lines.allocator));
    mcpl_put_pointer(&pointer, finding->pointer);
    add_line(draft, (mcps_str[]){file, mcps_cstr(finding->rule->id), mcps_cstr(finding->path),
                                 mcps_cstr(finding->tool), mcpu_buf_text(&pointer),
                                 mcps_cstr(finding->target), mcps_cstr(hash)});
    mcpu_buf_fail(&draft->lines, mcpu_buf_finish(&pointer));
}

void mcpl_draft_add_entry(mcpl_baseline_draft *draft, const mcpl_baseline_entry *entry)
{
    mcps_str fields[FIELD_COUNT];

    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = mcps_text(mcps_get(entry->value, keys[i]));
    add_line(draft, fields);
}

void mcpl_put_baseline(mcpu_buf *out, const mcpl_baseline_draft *draft)
{
    mcpu_buf sorted = mcpu_buf_make(&out->allocator);
    mcps_str rest = mcpu_buf_text(&draft->lines);

    while (rest.size) {
        mcps_str line = mcpu_before(rest, '\0');

        MCPU_PUSH(&sorted, mcps_str, line);
        rest = mcpu_from(rest, line.size + 1);
    }
    mcpu_buf_sort(&sorted, sizeof(mcps_str), mcpu_by_text);
    mcpu_putf(out, "{\n  \"version\": %d,\n  \"findings\": [", MCPL_BASELINE_VERSION);
    for (size_t i = 0; i < MCPU_LENGTH(&sorted, mcps_str); i++) {
        mcpu_puts(out, i ? ",\n    " : "\n    ");
        mcpu_put(out, MCPU_ITEMS(&sorted, mcps_str)[i]);
    }
    mcpu_puts(out, sorted.size ? "\n  ]\n}\n" : "]\n}\n");
    mcpu_buf_fail(out, draft->lines.status);
    mcpu_buf_fail(out, mcpu_buf_finish(&sorted));
}
