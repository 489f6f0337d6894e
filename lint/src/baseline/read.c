#include "baseline/baseline.h"

#include "base/error.h"
#include "base/number.h"

#include <mcpschema/io.h>

#define WRITE_AGAIN "mend it, or remove it and run `mcp-lint --write-baseline` again"

static int by_file(const mcpl_baseline_entry *a, const mcpl_baseline_entry *b)
{
    return mcpu_compare(a->file, b->file);
}

static int by_hash(const mcpl_baseline_entry *a, const mcpl_baseline_entry *b)
{
    return mcpu_compare(a->hash, b->hash);
}

static int in_order(const void *a, const void *b)
{
    const mcpl_baseline_entry *left = a;
    const mcpl_baseline_entry *right = b;
    int order = by_file(left, right) ? by_file(left, right) : by_hash(left, right);

    return order ? order
                 : (left->value->span.data > right->value->span.data) -
                       (left->value->span.data < right->value->span.data);
}

static mcps_status refuse(mcps_error *error, const mcps_doc *doc, const mcps_value *at,
                          const char *message, const char *hint)
{
    mcps__locator locator = mcps__locator_make(doc->text);
    size_t offset = mcps__offset(doc, at);

    mcps__fail(error, MCPS_ERR_VALUE, offset, hint, "%s", message);
    error->position = mcps__locate(&locator, offset);
    return MCPS_ERR_VALUE;
}

static bool is_sound(const mcpl_baseline_entry *entry)
{
    return mcps__is_string(mcps_get(entry->value, "file")) && entry->file.size > 0 &&
           mcps__is_string(mcps_get(entry->value, "rule")) &&
           entry->hash.size == MCPL_IDENTITY_SIZE - 1 &&
           mcpu_span(entry->hash, "0123456789abcdef") == entry->hash.size;
}

mcps_status mcpl_baseline_read(mcpl_baseline *out, mcps_str bytes, const mcps_allocator *allocator,
                               mcps_error *error)
{
    *out = (mcpl_baseline){NULL, mcpu_buf_make(allocator)};

    mcps_status status = mcps_read_json(&out->doc, bytes, 0, allocator, error);
    if (status != MCPS_OK)
        return status;

    const mcps_value *root = out->doc->root;
    const mcps_value *version = mcps_get(root, "version");
    const mcps_value *findings = mcps_get(root, "findings");
    bool is_versioned = mcps__is_kind(version, MCPS_INTEGER);
    if (is_versioned && mcps__to_double(mcps_text(version)) != (double)MCPL_BASELINE_VERSION)
        return refuse(error, out->doc, version, "this baseline has a version that is not known",
                      "update mcp-lint");
    if (!is_versioned || !mcps__is_array(findings))
        return refuse(error, out->doc, root, "this is not a baseline",
                      "name a file that `mcp-lint --write-baseline` wrote");
    for (size_t i = 0; i < mcps_count(findings); i++) {
        const mcps_value *value = mcps_at(findings, i);
        mcpl_baseline_entry entry = {mcps_text(mcps_get(value, "file")),
                                     mcps_text(mcps_get(value, "hash")), value};

        if (!is_sound(&entry))
            return refuse(error, out->doc, value,
                          "this entry lacks its `file`, its `rule` or its `hash`", WRITE_AGAIN);
        MCPU_PUSH(&out->entries, mcpl_baseline_entry, entry);
    }
    mcpu_buf_sort(&out->entries, sizeof(mcpl_baseline_entry), in_order);
    return out->entries.status == MCPS_OK ? MCPS_OK : mcps__fail_nomem(error);
}

void mcpl_baseline_dispose(mcpl_baseline *baseline)
{
    mcpu_buf_dispose(&baseline->entries);
    mcps_doc_release(baseline->doc);
    baseline->doc = NULL;
}

mcpl_baseline_part mcpl_baseline_all(const mcpl_baseline *baseline)
{
    return (mcpl_baseline_part){MCPU_ITEMS(&baseline->entries, mcpl_baseline_entry),
                                MCPU_LENGTH(&baseline->entries, mcpl_baseline_entry)};
}

typedef int comparison(const mcpl_baseline_entry *a, const mcpl_baseline_entry *b);

/* How many entries compare with the key as less than `limit`. */
static size_t count_below(mcpl_baseline_part part, const mcpl_baseline_entry *key,
                          comparison *compare, int limit)
{
    size_t low = 0;

    for (size_t high = part.count; low < high;) {
        size_t middle = low + (high - low) / 2;

        if (compare(&part.entries[middle], key) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static mcpl_baseline_part equal_to(mcpl_baseline_part part, const mcpl_baseline_entry *key,
                                   comparison *compare)
{
    size_t start = count_below(part, key, compare, 0);
    size_t count = count_below(part, key, compare, 1) - start;

    return (mcpl_baseline_part){count ? part.entries + start : NULL, count};
}

mcpl_baseline_part mcpl_baseline_of_file(const mcpl_baseline *baseline, mcps_str file)
{
    return equal_to(mcpl_baseline_all(baseline), &(mcpl_baseline_entry){.file = file}, by_file);
}

mcpl_baseline_part mcpl_baseline_with_hash(mcpl_baseline_part part, mcps_str hash)
{
    return equal_to(part, &(mcpl_baseline_entry){.hash = hash}, by_hash);
}
