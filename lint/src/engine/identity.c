#include "engine/identity.h"

#include "base/sha256.h"
#include "write/json_write.h"

/* Disposes of the text. */
static const char *hash_of(mcpl_run *run, mcpu_buf *text)
{
    char hash[MCPS_FINGERPRINT_SIZE];

    mcps__sha256_hex(hash, mcpu_buf_text(text));
    run->report->strings->out_of_memory |= mcpu_buf_finish(text) == MCPS_ERR_NOMEM;
    return mcps__copy(run->report->strings, mcps_cstr(hash)).data;
}

static const char *hash_value(mcpl_run *run, const mcps_value *value)
{
    if (!run->linter->hashes_values || !value)
        return NULL;

    mcpu_buf text = mcpu_buf_make(&run->linter->allocator);
    /* Only YAML's infinity and NaN have no canonical form, and they end the text early. */
    mcps__put_canonical(&text, value, MCPS__CANON_RFC_8785);
    return hash_of(run, &text);
}

static int by_hash(const void *a, const void *b)
{
    return memcmp(a, b, MCPS_FINGERPRINT_SIZE);
}

static const char *hash_in_any_order(mcpl_run *run, const mcps_value *list)
{
    mcpu_buf hashes = mcpu_buf_make(&run->linter->allocator);

    for (size_t i = 0; i < list->size; i++) {
        const char *hash = hash_value(run, mcps_at(list, i));

        if (strlen(hash) + 1 == MCPS_FINGERPRINT_SIZE)
            mcpu_put(&hashes, (mcps_str){hash, MCPS_FINGERPRINT_SIZE});
    }
    mcpu_buf_sort(&hashes, MCPS_FINGERPRINT_SIZE, by_hash);
    return hash_of(run, &hashes);
}

static bool lies_in_server(const mcpl_run *run, const mcpl_setting *setting)
{
    for (setting = setting->parent; run->server && setting; setting = setting->parent)
        if (setting->written == run->server->entry.written)
            return true;
    return false;
}

const char *mcpl_hash_setting(mcpl_run *run, const mcpl_setting *setting)
{
    bool holds_servers = !setting->parent || setting->written == run->config->section.written;

    if (mcps__is_object(setting->written) ? !lies_in_server(run, setting) : holds_servers)
        return NULL;
    /* A long list may have very many findings. */
    if (run->hashed != setting->written)
        run->hash = run->linter->hashes_values && mcps__is_array(setting->written)
                        ? hash_in_any_order(run, setting->written)
                        : hash_value(run, setting->written);
    run->hashed = setting->written;
    return run->hash;
}

void mcpl_tie_findings(mcpl_run *run, size_t first, const mcpl_rule *rule, const mcps_value *value)
{
    const char *hash = first < mcpl_report_count(run->report) ? hash_value(run, value) : NULL;

    for (size_t i = first; hash && i < mcpl_report_count(run->report); i++) {
        mcpl_diagnostic *finding = mcpl_report_at(run->report, i);
        mcpu_buf both = mcpu_buf_make(&run->linter->allocator);

        if (finding->rule != rule)
            continue;
        mcpu_puts(&both, hash);
        mcpu_put(&both, mcps_cstr(finding->value_hash));
        finding->value_hash = hash_of(run, &both);
    }
}

const char *mcpl_hash_scalar(mcpl_run *run, const mcps_value *value)
{
    return mcps__is_container(value) ? NULL : hash_value(run, value);
}

const char *mcpl_hash_text(mcpl_run *run, mcps_str bytes)
{
    if (!run->linter->hashes_values)
        return NULL;

    mcpu_buf text = mcpu_buf_make(&run->linter->allocator);
    for (mcps_str word; mcpu_next_word(&bytes, " \t\r\n", &word);)
        mcpu_put(&text, word);
    return hash_of(run, &text);
}

static void put_without_indexes(mcpu_buf *out, mcps_str path)
{
    for (size_t at = 0; at < path.size; at++) {
        size_t digits = path.data[at] == '[' ? mcpu_span(mcpu_from(path, at + 1), "0123456789") : 0;

        mcpu_putc(out, path.data[at]);
        at += mcpu_byte(path, at + 1 + digits) == ']' ? digits : 0;
    }
}

mcps_status mcpl_identify(char out[MCPL_IDENTITY_SIZE], const mcpl_diagnostic *finding,
                          const char *value_hash, const mcps_allocator *allocator)
{
    const char *const parts[] = {finding->rule->id, finding->tool, finding->target, value_hash};
    mcpu_buf text = mcpu_buf_make(allocator);
    char hash[MCPS_FINGERPRINT_SIZE];

    for (size_t i = 0; i < MCPU_COUNT(parts); i++) {
        mcpu_put(&text, mcps_cstr(parts[i]));
        mcpu_putc(&text, '\0');
    }
    put_without_indexes(&text, mcps_cstr(finding->path));
    mcpl_put_pointer(&text, finding->pointer);
    mcpu_put(&text, mcps_cstr(finding->listed_server));
    mcps__sha256_hex(hash, mcpu_buf_text(&text));
    memcpy(out, hash, MCPL_IDENTITY_SIZE - 1);
    out[MCPL_IDENTITY_SIZE - 1] = '\0';
    return mcpu_buf_finish(&text);
}
