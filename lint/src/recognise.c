#include "recognise.h"

#include "lint.h"
#include "read/text.h"
#include "suggest.h"
#include "tool/dump.h"

static bool is_yaml_name(const char *path)
{
    return mcps__ends_nocase(mcps_cstr(path), ".yaml") ||
           mcps__ends_nocase(mcps_cstr(path), ".yml");
}

size_t mcpl_size_limit(const char *path)
{
    return is_yaml_name(path) ? MCPS_MAX_CONFIG_BYTES : MCPS_MAX_DUMP_BYTES;
}

static bool has_any_of(mcps_str text, const char *const *needles)
{
    while (*needles && !mcps__has(text, *needles))
        needles++;
    return *needles != NULL;
}

/* Both have keys such as `servers`, but only a config says how to reach one. */
static bool is_json_config(mcps_str text, const mcps_allocator *allocator)
{
    static const char *const dump_keys[] = {"\"inputSchema\"", "\"input_schema\"", "\"parameters\"",
                                            NULL};
    static const char *const root_keys[] = {"mcp_servers", "\"mcpServers\"", "\"context_servers\"",
                                            "\"servers\"", "\"mcp\"",        NULL};
    static const char *const server_keys[] = {"\"command\"", "\"url\"", NULL};
    mcps_dump *dump = NULL;

    if (has_any_of(text, dump_keys) || !has_any_of(text, root_keys))
        return false;

    bool is_config = has_any_of(text, server_keys) ||
                     mcps_dump_read(&dump, text, MCPS_READ_BORROW, allocator, NULL) != MCPS_OK;
    mcps_dump_free(dump);
    return is_config;
}

bool mcpl_is_config(const char *path, mcps_str bytes, const mcps_allocator *allocator)
{
    mcps_str name = mcps_cstr(path);
    bool json_name = mcps__ends_nocase(name, ".json") || mcps__ends_nocase(name, ".jsonl");
    bool is_config = !json_name;
    mcps_doc *doc;

    if (is_yaml_name(path) || mcps__ends_nocase(name, ".toml"))
        return true;
    /* The start of a file tells, and a dump may be far larger than a config. */
    bytes = mcps__slice(bytes, 0, (size_t)1 << 16);
    if (mcps__open_text(&doc, bytes, MCPS_READ_BORROW | MCPS__READ_LATIN1, SIZE_MAX, allocator,
                        NULL) != MCPS_OK)
        return is_config;
    if (json_name || mcps__starts_like_dump(doc->text))
        is_config = is_json_config(doc->text, allocator);
    mcps_doc_release(doc);
    return is_config;
}

/* `tcp_servers` and `ntp_servers` are near too, so the first three letters must be ours. */
static bool is_root_name(mcps_str name)
{
    mcps_str initials = mcps__slice(name, 0, 3);

    if (mcps__is(name, "context_servers"))
        return true;
    return mcps__has_any(initials, "mM") && mcps__has_any(initials, "cC") &&
           mcps__has_any(initials, "pP") &&
           mcpl_distance(mcps__from(name, 3), mcps_cstr("servers")) <= 2;
}

static bool line_has_root_key(mcps_str line, bool *under_mcp, bool has_servers)
{
    mcps_str rest = mcps__from(line, mcps__span(line, " \t{\"'"));
    mcps_str name = mcps__slice(rest, 0, mcps__span_alnum(rest, "_-."));
    mcps_str after = mcps__from(rest, name.size);
    mcps_str code = mcps__slice(line, 0, mcps__find_any(line, "#"));

    if (rest.data == line.data && name.size)
        *under_mcp = mcps__is(name, "mcp");
    if (mcps__has(code, ", mcp_servers:") || mcps__has(code, "mcp_servers\":") ||
        mcps__starts(line, "[mcp_servers"))
        return true;
    after = mcps__from(after, mcps__span(after, " \t\"'"));
    if (after.size && !mcps__is_any(after.data[0], ":="))
        return false;
    /* A server's own config may well have `mcp_server: {port: 80}`. */
    return (is_root_name(name) && (has_servers || !mcps__ends_nocase(name, "server"))) ||
           (*under_mcp && mcps__is(name, "servers"));
}

bool mcpl_mentions_root_key(mcps_str text)
{
    bool has_servers = mcps__has(text, "    command:") || mcps__has(text, "    url:");
    bool under_mcp = false;

    for (mcps_str line; mcps__next_word(&text, "\r\n", &line);)
        if (line_has_root_key(line, &under_mcp, has_servers))
            return true;
    return false;
}

static bool has_top_key(mcps_str text, const char *keys)
{
    for (mcps_str line; mcps__next_word(&text, "\r\n", &line);) {
        size_t size = mcps__span_alnum(line, "_");

        if (mcps__byte(line, size) == ':' && mcps__in(mcps__slice(line, 0, size), keys))
            return true;
    }
    return false;
}

static bool any_child(const mcps_value *value, bool (*test)(const mcps_value *child))
{
    for (size_t i = 0; i < mcps_count(value); i++)
        if (test(mcps_at(value, i)))
            return true;
    return false;
}

static bool is_goose_extension(const mcps_value *entry)
{
    return mcps_get(entry, "type") &&
           (mcps_get(entry, "cmd") || mcps_get(entry, "uri") || mcps_get(entry, "bundled"));
}

const char *mcpl_other_owner(const char *path, mcps_str text, const mcps_value *root)
{
    mcps_str name = mcps_cstr(path);

    if (mcps__ends_nocase(name, ".toml") || mcps__ends_nocase(name, ".jsonc") ||
        (mcps__ends_nocase(name, ".json") && !mcps_get(root, "mcp_servers")))
        return "another client";
    if (has_top_key(text, "model_list litellm_settings general_settings"))
        return "LiteLLM";
    if (has_top_key(text, "apiVersion"))
        return "Kubernetes";
    if (mcps_get(root, "mcp_servers"))
        return NULL;
    if (mcps__has(name, ".continue/") ||
        (has_top_key(text, "name") && has_top_key(text, "version") &&
         (!root || !mcps__is_object(mcps_get(root, "mcpServers"))) &&
         has_top_key(text, "mcpServers")))
        return "Continue";
    return any_child(mcps_get(root, "extensions"), is_goose_extension) ? "Goose" : NULL;
}

bool mcpl_is_server_like(const mcps_value *value)
{
    return mcps_get(value, "command") || mcps_get(value, "url");
}

/* For keys as common as `servers`, a command or a URL is not evidence enough. */
static bool is_mcp_server(const mcps_value *entry)
{
    return mcpl_is_server_like(entry) &&
           (mcps__in(mcps_text(mcps_get(entry, "command")), "npx uvx") ||
            mcps__in(mcps_text(mcps_get(entry, "type")), "stdio sse local remote") ||
            mcps__has_nocase(mcps__slice(mcps_spelling(entry), 0, 2048), "mcp"));
}

bool mcpl_is_mistaken_root(const mcps_value *key, const mcps_value *value)
{
    mcps_str name = mcps_text(key);
    size_t distance = mcpl_distance(name, mcps_cstr("mcp_servers"));

    if (distance == 0)
        return true;
    if (is_root_name(name))
        return any_child(value, mcpl_is_server_like);
    return (distance <= 2 || mcps__in(name, "servers mcp mcps")) && any_child(value, is_mcp_server);
}

bool mcpl_is_hermes_section(const mcps_value *key)
{
    return mcps__in(
        mcps_text(key),
        "model providers fallback_providers fallback_model custom_providers toolsets "
        "platform_toolsets "
        "agent terminal browser compression auxiliary display memory approvals delegation skills "
        "security secrets mcp session_reset kanban gateway plugins tts stt");
}
