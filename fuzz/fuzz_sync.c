/* sync: a second run changes nothing, other settings and servers keep their bytes, no secret and no
 * syntax fault comes in, and failed allocations are survived. The input is a source, a line `%%`
 * and a target; without that line it is the target of a fixed source. */
#include "rules/check.h"
#include "support.h"
#include "sync/patch.h"
#include "sync/sync.h"

static const char fixed_source[] =
    "{\"mcpServers\": {\"a\": {\"command\": \"a\", \"args\": [\"-x\"], \"env\": {\"A\": \"${A}\"}},"
    "\"b\": {\"type\": \"http\", \"url\": \"https://example.com/mcp\"}}}";

static mcps_status run_sync(mcpl_synced *out, const mcpl_sync_request *request,
                            const mcps_allocator *allocator)
{
    mcpl_linter linter;
    mcps_error error;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, allocator);

    mcps_status status = mcpl_sync(out, &linter, request, &error);
    mcpl_linter_dispose(&linter);
    REQUIRE(status == MCPS_OK || status == MCPS_ERR_NOMEM || error.message[0]);
    return status;
}

/* Those that are of sync's own making. Any other may have come with a server of the source. */
static size_t count_faults(mcps_str bytes, const mcps__dialect *dialect)
{
    mcpl_linter linter;
    mcpl_report report;
    size_t count = 0;

    mcpl_linter_init(&linter, MCPL_ENV_NONE, NULL);
    linter.dialect = dialect;
    REQUIRE(mcpl_lint(&report, &linter, dialect->file, bytes) == MCPS_OK);
    for (size_t i = 0; i < mcpl_report_count(&report); i++)
        count += mcpu_in(mcps_cstr(mcpl_report_at(&report, i)->rule->id),
                         "syntax duplicate-key literal-secret");
    mcpl_report_dispose(&report);
    mcpl_linter_dispose(&linter);
    return count;
}

/* A TOML table's span may take in other tables, so bytes are compared at the scalars. */
static void require_kept(const mcps_value *old, const mcps_value *now, bool has_aliases)
{
    REQUIRE(mcps_equal(old, now));
    if (!has_aliases && !mcps__is_container(old))
        REQUIRE(
            mcpu_same(mcpu_trim_ascii(mcps_spelling(old)), mcpu_trim_ascii(mcps_spelling(now))));
    for (size_t i = 0; !has_aliases && i < mcps_count(old); i++)
        require_kept(mcps_at(old, i), mcps_at(now, i), false);
}

static void require_rest_kept(const mcpl_sync_request *request, mcps_str bytes)
{
    const mcps__dialect *dialect = mcps__form_for(request->dialect, request->bytes);
    bool has_aliases = mcps__is_yaml(dialect) && mcpu_has(request->bytes, "*");
    mcps_doc *old;
    mcps_doc *now;

    REQUIRE(mcpl_read_for_patch(&old, request->bytes, dialect, NULL, NULL) == MCPS_OK);
    REQUIRE(mcpl_read_for_patch(&now, bytes, dialect, NULL, NULL) == MCPS_OK);
    REQUIRE(old->encoding == now->encoding && old->had_bom == now->had_bom);
    for (size_t i = 0; i < mcps_count(old->root) && !dialect->takes_flat_servers; i++) {
        const mcps_value *key = mcps_key_at(old->root, i);
        const mcps__member *kept = mcps__find_key(now->root, key);

        REQUIRE(kept);
        if (!mcps__string_is(key, dialect->root_key) && !mcpu_in(mcps_text(key), "inputs mcp"))
            require_kept(mcps_at(old->root, i), kept->value, has_aliases);
    }

    const mcps_value *servers = mcps_get(old->root, dialect->root_key);
    for (size_t i = 0; !request->prunes && mcps__is_object(servers) && i < servers->size; i++)
        REQUIRE(mcps__find_key(mcps_get(now->root, dialect->root_key), mcps_key_at(servers, i)));
    mcps_doc_release(old);
    mcps_doc_release(now);
}

static bool had_servers(const mcpl_sync_request *request)
{
    mcps_config *config = NULL;
    bool had = mcps_config_read(&config, request->bytes, request->dialect->name, NULL, NULL,
                                NULL) == MCPS_OK &&
               config->count;

    mcps_config_free(config);
    return had;
}

static void try_pair(const mcpl_sync_request *request, size_t countdown)
{
    mcps_allocator failing = fuzz_failing_allocator(&countdown);
    mcpl_synced first;
    mcpl_synced second;
    mcps_status status = run_sync(&first, request, NULL);
    mcpl_sync_request again = *request;

    REQUIRE(status != MCPS_ERR_NOMEM);
    if (status == MCPS_OK && first.differs) {
        again.bytes = mcpu_buf_text(&first.bytes);
        REQUIRE(first.changes.size);
        REQUIRE(run_sync(&second, &again, NULL) == MCPS_OK && !second.differs);
        mcpl_synced_dispose(&second);
        require_rest_kept(request, again.bytes);
        /* The linter passes over YAML with no servers, whatever faults it had before. */
        if (!request->dialect->is_presumed || had_servers(request))
            REQUIRE(count_faults(again.bytes, request->dialect) <=
                    count_faults(request->bytes, request->dialect));
        if (run_sync(&second, request, &failing) == MCPS_OK)
            REQUIRE(mcpu_same(again.bytes, mcpu_buf_text(&second.bytes)));
        mcpl_synced_dispose(&second);
    }
    mcpl_synced_dispose(&first);
}

/* A dialect in which the text has servers, trying them from a random one on. */
static mcps_config *read_as_any(mcps_str text, mcpl_random *rng, size_t count)
{
    size_t first = mcpl_random_below(rng, count);

    for (size_t i = 0; i < count; i++) {
        mcps_config *config;

        if (mcps_config_read(&config, text, mcps_dialect_name((first + i) % count), NULL, NULL,
                             NULL) == MCPS_OK &&
            config->count)
            return config;
        mcps_config_free(config);
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcps_str text = fuzz_text(data, size);
    size_t cut = mcpu_find(text, mcps_cstr("\n%%\n"));
    mcps_str target = cut == MCPU_NOT_FOUND ? text : mcpu_from(text, cut + 4);
    mcpl_random rng = fuzz_random(text);
    size_t count = 1;

    while (mcps__dialect_at(count))
        count++;

    mcps_config *source = read_as_any(
        cut == MCPU_NOT_FOUND ? mcps_cstr(fixed_source) : mcpu_slice(text, 0, cut), &rng, count);
    mcps_config *owner = source ? read_as_any(target, &rng, count) : NULL;
    const mcps__dialect *dialect =
        owner ? owner->dialect : mcps__dialect_at(mcpl_random_below(&rng, count));
    if (source)
        try_pair(&(mcpl_sync_request){source, dialect, target, mcpl_one_in(&rng, 2)},
                 mcpl_random_below(&rng, 200));
    mcps_config_free(owner);
    mcps_config_free(source);
    return 0;
}
