#include "recognise.h"

#include "base/unicode.h"
#include "config/config.h"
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
    return is_yaml_name(path) || mcpl_dialect_of_path(path) ? MCPS_MAX_CONFIG_BYTES
                                                            : MCPS_MAX_DUMP_BYTES;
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
    static const char *const root_keys[] = {"mcp_servers", "mcpServers", "\"context_servers\"",
                                            "\"servers\"", "\"mcp\"",    NULL};
    static const char *const server_keys[] = {"\"command\"", "\"url\"", NULL};
    mcps_dump *dump = NULL;

    if (has_any_of(text, dump_keys) || !has_any_of(text, root_keys))
        return false;

    bool is_config = has_any_of(text, server_keys) ||
                     mcps_dump_read(&dump, text, MCPS_READ_BORROW, allocator, NULL) != MCPS_OK;
    mcps_dump_free(dump);
    return is_config;
}

static bool is_toml_name(const char *path)
{
    return mcps__ends_nocase(mcps_cstr(path), ".toml");
}

static bool is_json_name(const char *path)
{
    return mcps__ends_nocase(mcps_cstr(path), ".json") ||
           mcps__ends_nocase(mcps_cstr(path), ".jsonc");
}

/* Its first line of substance is a table's header or `key = value`. */
static bool starts_like_toml(mcps_str text)
{
    for (mcps_str line; mcps__next_word(&text, "\r\n", &line);) {
        line = mcps__trim(line);
        if (line.size == 0 || line.data[0] == '#')
            continue;

        mcps_str key = mcps__from(line, mcps__span(line, "["));
        char next = mcps__byte(key, mcps__span_alnum(key, "_-.\"' "));
        return mcps__is_alnum(mcps__byte(key, 0)) && next == (key.size < line.size ? ']' : '=');
    }
    return false;
}

static bool is_config_text(const char *path, mcps_str text, const mcps_allocator *allocator)
{
    if (is_json_name(path) || mcps__ends_nocase(mcps_cstr(path), ".jsonl"))
        return is_json_config(text, allocator);
    if (starts_like_toml(text) && mcps__has_nocase(text, "[mcp"))
        return true;
    return !mcps__starts_like_dump(text) || is_json_config(text, allocator);
}

bool mcpl_is_config(const char *path, mcps_str bytes, const mcps_allocator *allocator)
{
    bool is_config = !is_json_name(path) && !mcps__ends_nocase(mcps_cstr(path), ".jsonl");
    mcps_doc *doc;

    if (is_yaml_name(path) || is_toml_name(path) || mcpl_dialect_of_path(path))
        return true;
    /* The start of a file tells, and a dump may be far larger than a config. */
    bytes = mcps__slice(bytes, 0, (size_t)1 << 16);
    if (mcps__open_text(&doc, bytes, MCPS_READ_BORROW | MCPS__READ_LATIN1, SIZE_MAX, allocator,
                        NULL) != MCPS_OK)
        return is_config || mcpl_is_config_path(path);
    is_config = is_config_text(path, doc->text, allocator) ||
                (mcpl_is_config_path(path) && !mcps__has(doc->text, "\"tools\""));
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

const char *mcpl_other_owner(mcps_str text)
{
    if (has_top_key(text, "model_list litellm_settings general_settings"))
        return "LiteLLM";
    return has_top_key(text, "apiVersion") ? "Kubernetes" : NULL;
}

bool mcpl_is_server_like(const mcps_value *value)
{
    return mcps_get(value, "command") || mcps_get(value, "url");
}

/* For keys as common as `servers`, a command or a URL is not evidence enough. */
bool mcpl_is_mcp_server(const mcps_value *entry)
{
    return mcpl_is_server_like(entry) &&
           (mcps__in(mcps_text(mcps_get(entry, "command")), "npx uvx") ||
            mcps__in(mcps_text(mcps_get(entry, "type")), "stdio sse local remote") ||
            mcps__has_nocase(mcps__slice(mcps_spelling(entry), 0, 2048), "mcp"));
}

static bool is_opencode_server(const mcps_value *entry)
{
    return mcps__in(mcps_text(mcps_get(entry, "type")), "local remote");
}

/* An OpenAPI document has `servers` too, in a list. */
static bool is_vscode_server(const mcps_value *entry)
{
    return mcpl_is_mcp_server(entry) || mcps_get(entry, "command") ||
           (mcps_get(entry, "url") && mcps__string_is(mcps_get(entry, "type"), "http"));
}

static const mcps__dialect *dialect_of_broken_json(mcps_str text)
{
    if (mcps__has(text, "mcpServers"))
        return &mcps__generic;
    if (mcps__has(text, "\"context_servers\""))
        return &mcps__zed;
    if (mcps__has(text, "mcp_servers"))
        return &mcps__hermes;
    if (mcps__has(text, "\"mcp\"") &&
        (mcps__has(text, "\"local\"") || mcps__has(text, "\"remote\"")))
        return &mcps__opencode;
    return mcps__has(text, "\"servers\"") &&
                   (mcps__has(text, "\"command\"") || mcps__has_nocase(text, "mcp"))
               ? &mcps__vscode
               : NULL;
}

static const mcps__dialect *dialect_of_json(mcps_doc *doc)
{
    if (mcps__parse_config(doc, &mcps__generic, 0, NULL) != MCPS_OK)
        return dialect_of_broken_json(doc->text);

    const mcps_value *root = doc->root;
    const mcps_value *servers = mcps_get(root, "servers");
    if (mcps_get(root, "mcp_servers"))
        return &mcps__hermes;
    if (mcps_get(root, "context_servers"))
        return &mcps__zed;
    if (mcps__is_object(servers) && any_child(servers, is_vscode_server))
        return &mcps__vscode;
    if (any_child(mcps_get(root, "mcp"), is_opencode_server) ||
        any_child(mcps_get(mcps_get(root, "mcp"), "servers"), is_opencode_server))
        return &mcps__opencode;
    /* A plugin's manifest has the path of a config there. */
    if (mcps_get(root, "mcpServers") && !mcps__is_string(mcps_get(root, "mcpServers")))
        return &mcps__generic;
    return mcps_get(root, "projects") && mcps__has(doc->text, "\"mcpServers\"") ? &mcps__claude_code
                                                                                : NULL;
}

static const mcps__dialect *dialect_of_yaml(mcps_doc *doc)
{
    mcps_str text = doc->text;

    if (has_top_key(text, "mcp_servers") || !has_top_key(text, "mcpServers extensions"))
        return &mcps__hermes;

    const mcps_value *root =
        mcps__parse_config(doc, &mcps__goose, 0, NULL) == MCPS_OK ? doc->root : NULL;
    if (root ? mcps__is_array(mcps_get(root, "mcpServers"))
             : has_top_key(text, "mcpServers") && has_top_key(text, "name") &&
                   has_top_key(text, "version"))
        return &mcps__continue;
    if (root ? any_child(mcps_get(root, "extensions"), is_goose_extension)
             : has_top_key(text, "extensions") && mcps__has(text, " type:") &&
                   (mcps__has(text, " cmd:") || mcps__has(text, " uri:")))
        return &mcps__goose;
    return &mcps__hermes;
}

static const mcps__dialect *dialect_of_text(const char *path, mcps_doc *doc)
{
    mcps_str start = mcps__trim(doc->text);

    if (is_yaml_name(path))
        return dialect_of_yaml(doc);
    if (is_toml_name(path) || (!is_json_name(path) && starts_like_toml(start)))
        return mcps__has(start, "mcp_servers") || mcps__has(start, "[mcpServers") ? &mcps__codex
                                                                                  : NULL;
    if (is_json_name(path) ||
        (mcps__is_any(mcps__byte(start, 0), "{/") && !mcps__has(start, "mcp_servers")))
        return dialect_of_json(doc);
    return dialect_of_yaml(doc);
}

mcps_status mcpl_recognise(const mcps__dialect **out, const char *path, mcps_str bytes,
                           const mcps_allocator *allocator)
{
    mcps_doc *doc;

    *out = mcpl_dialect_of_path(path);
    if (*out)
        return MCPS_OK;

    mcps_status status = mcps__open_text(&doc, bytes, MCPS_READ_BORROW | MCPS__READ_LATIN1,
                                         MCPS_MAX_CONFIG_BYTES, allocator, NULL);
    if (status != MCPS_OK) {
        /* Whoever reads the file will meet the same failure, and report it. */
        *out = is_json_name(path)   ? &mcps__generic
               : is_toml_name(path) ? &mcps__codex
                                    : &mcps__hermes;
        return status == MCPS_ERR_NOMEM ? status : MCPS_OK;
    }
    *out = dialect_of_text(path, doc);
    /* A file of such a name is meant for some client, whatever is wrong inside. */
    if (!*out && mcpl_is_config_path(path))
        *out = &mcps__generic;
    status = doc->out_of_memory ? MCPS_ERR_NOMEM : MCPS_OK;
    mcps_doc_release(doc);
    return status;
}

const mcps__dialect *mcpl_dialect_of(const char *path, mcps_str bytes,
                                     const mcps_allocator *allocator)
{
    const mcps__dialect *dialect = NULL;

    if (mcpl_is_config(path, bytes, allocator) &&
        mcpl_recognise(&dialect, path, bytes, allocator) != MCPS_OK)
        return NULL;
    return dialect;
}

bool mcpl_is_mistaken_root(const mcps_value *key, const mcps_value *value)
{
    mcps_str name = mcps_text(key);
    size_t distance = mcpl_distance(name, mcps_cstr("mcp_servers"));

    if (distance == 0)
        return true;
    if (is_root_name(name))
        return any_child(value, mcpl_is_server_like);
    return (distance <= 2 || mcps__in(name, "servers mcp mcps")) &&
           any_child(value, mcpl_is_mcp_server);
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
