/* The revisions that hosts may speak, and what the stateless one demands of each request. */
#include "gateway/hosts.h"

#define VERSION MCPC__META "protocolVersion"
#define CAPABILITIES MCPC__META "clientCapabilities"

static const char *const handshake_revisions[] = {MCPC__NEWEST_HANDSHAKE, "2025-06-18",
                                                  "2025-03-26", "2024-11-05"};

const char *mcpg_handshake_revision(mcps_str name)
{
    for (size_t i = 0; i < MCPC__COUNT(handshake_revisions); i++)
        if (mcpc__is(name, handshake_revisions[i]))
            return handshake_revisions[i];
    return NULL;
}

void mcpg_put_revisions(mcpc__buf *json)
{
    mcpc__putj(json, "[%s", MCPC__STATELESS_REVISION);
    for (size_t i = 0; i < MCPC__COUNT(handshake_revisions); i++)
        mcpc__putj(json, ",%s", handshake_revisions[i]);
    mcpc__putc(json, ']');
}

bool mcpg_looks_stateless(const mcps_value *message)
{
    const mcps_value *version = mcps_get(mcps_get(mcps_get(message, "params"), "_meta"), VERSION);

    return (version && !mcpg_handshake_revision(mcps_text(version))) ||
           mcpc__is(mcpc__string_at(message, "method"), "server/discover");
}

static void refuse_version(mcpg_exchange *exchange, const mcps_value *version)
{
    mcpc__buf data = {0};

    mcpc__putj(&data, "{'requested':%v,'supported':", version);
    mcpg_put_revisions(&data);
    mcpc__putc(&data, '}');
    if (data.failed)
        mcpg_fail_nomem(exchange);
    else
        mcpg_fail_with(exchange, MCPC__BAD_VERSION, mcps_cstr("unsupported protocol version"),
                       mcpc__str(&data));
    mcpc__buf_dispose(&data);
}

bool mcpg_admit_stateless(mcpg_exchange *exchange, mcps_str method)
{
    const mcps_value *version = mcpg_meta_at(exchange, VERSION);
    const mcps_value *capabilities = mcpg_meta_at(exchange, CAPABILITIES);

    if (!mcpc__is_string(version) || !mcpc__is_object(capabilities)) {
        mcpg_fail(exchange, MCPC__BAD_PARAMS, "`_meta` needs %s",
                  mcpc__is_string(version) ? CAPABILITIES : VERSION);
        return false;
    }
    if (!mcpg_check_header(exchange, "MCP-Protocol-Version", mcps_text(version)))
        return false;
    if (!mcpc__is(mcps_text(version), MCPC__STATELESS_REVISION)) {
        refuse_version(exchange, version);
        return false;
    }
    exchange->abilities = mcpg_abilities_of(capabilities);
    return mcpg_check_header(exchange, "Mcp-Method", method);
}
