#include "engine/file_type.h"

#include "read/text.h"
#include "tool/dump.h"
#include "util/suggest.h"
#include "util/utf8.h"

size_t mcpl_size_limit(const char *path)
{
    return mcps__is_yaml_name(path) || mcps__dialect_of_path(path) ? MCPS_MAX_CONFIG_BYTES
                                                                   : MCPS_MAX_DUMP_BYTES;
}

static bool has_any_of(mcps_str text, const char *const *needles)
{
    while (*needles && !mcpu_has(text, *needles))
        needles++;
    return *needles != NULL;
}

bool mcpl_mentions_tool_schema(mcps_str text)
{
    static const char *const keys[] = {"\"inputSchema\"", "\"input_schema\"", "\"parameters\"",
                                       NULL};

    return has_any_of(text, keys);
}

/* Both have keys such as `servers`, but only a config says how to reach one. */
static bool is_json_config(mcps_str text, const mcps_allocator *allocator)
{
    static const char *const root_keys[] = {"mcp_servers", "mcpServers", "\"context_servers\"",
                                            "\"servers\"", "\"mcp\"",    NULL};
    static const char *const server_keys[] = {"\"command\"", "\"url\"", NULL};
    mcps_dump *dump = NULL;

    if (mcpl_mentions_tool_schema(text) || !has_any_of(text, root_keys))
        return false;

    bool is_config = has_any_of(text, server_keys) ||
                     mcps_dump_read(&dump, text, MCPS_READ_BORROW, allocator, NULL) != MCPS_OK;
    mcps_dump_free(dump);
    return is_config;
}

static bool is_config_text(const char *path, mcps_str text, const mcps_allocator *allocator)
{
    if (mcps__is_json_name(path) || mcpu_ends_nocase(mcps_cstr(path), ".jsonl"))
        return is_json_config(text, allocator);
    if (mcps__starts_like_toml(text) && mcpu_has_nocase(text, "[mcp"))
        return true;
    return !mcps__starts_like_dump(text) || is_json_config(text, allocator);
}

static bool holds_servers(const mcps_value *section)
{
    return mcps__is_object(section) && mcps__any_child(section, mcps__is_server_like);
}

/* A client reads its servers from such a file, however much the rest looks like a dump. */
static mcps_status tell_by_servers(bool *out, mcps_str bytes, const mcps_allocator *allocator)
{
    mcps_doc *doc = NULL;
    unsigned flags = MCPS_READ_BORROW | MCPS_READ_COMMENTS | MCPS_READ_TRAILING_COMMAS;
    mcps_status status = mcps_read_json(&doc, bytes, flags, allocator, NULL);
    const mcps_value *root = mcps_doc_root(doc);

    *out = holds_servers(mcps_get(root, "mcpServers")) || holds_servers(mcps_get(root, "servers"));
    mcps_doc_release(doc);
    return status == MCPS_ERR_NOMEM ? status : MCPS_OK;
}

mcps_status mcpl_tell_config(bool *out, const char *path, mcps_str bytes,
                             const mcps_allocator *allocator)
{
    mcps_doc *doc;

    *out = true;
    if (mcps__is_yaml_name(path) || mcps__is_toml_name(path) || mcps__dialect_of_path(path))
        return MCPS_OK;
    /* The start of a file tells, and a dump may be far larger than a config. */
    mcps_str start = mcpu_slice(bytes, 0, (size_t)1 << 16);
    mcps_status status = mcps__open_text(&doc, start, MCPS_READ_BORROW | MCPS__READ_LATIN1,
                                         SIZE_MAX, allocator, NULL);
    if (status != MCPS_OK) {
        *out = (!mcps__is_json_name(path) && !mcpu_ends_nocase(mcps_cstr(path), ".jsonl")) ||
               mcps__is_config_path(path);
        return status == MCPS_ERR_NOMEM ? status : MCPS_OK;
    }
    *out = is_config_text(path, doc->text, allocator) ||
           (mcps__is_config_path(path) && !mcpu_has(doc->text, "\"tools\""));
    mcps_doc_release(doc);
    return !*out && mcps__is_config_path(path) ? tell_by_servers(out, bytes, allocator) : MCPS_OK;
}

bool mcpl_is_config(const char *path, mcps_str bytes, const mcps_allocator *allocator)
{
    bool is_config;

    return mcpl_tell_config(&is_config, path, bytes, allocator) == MCPS_OK && is_config;
}

/* `tcp_servers` and `ntp_servers` are near too, so the first three letters must be ours. */
static bool is_root_name(mcps_str name)
{
    mcps_str initials = mcpu_slice(name, 0, 3);

    if (mcpu_is(name, "context_servers"))
        return true;
    return mcpu_has_any(initials, "mM") && mcpu_has_any(initials, "cC") &&
           mcpu_has_any(initials, "pP") &&
           mcpu_distance(mcpu_from(name, 3), mcps_cstr("servers")) <= 2;
}

static bool line_has_root_key(mcps_str line, bool *under_mcp, bool has_servers)
{
    mcps_str rest = mcpu_from(line, mcpu_span(line, " \t{\"'"));
    mcps_str name = mcpu_slice(rest, 0, mcpu_span_alnum(rest, "_-."));
    mcps_str after = mcpu_from(rest, name.size);
    mcps_str code = mcpu_slice(line, 0, mcpu_find_any(line, "#"));

    if (rest.data == line.data && name.size)
        *under_mcp = mcpu_is(name, "mcp");
    if (mcpu_has(code, ", mcp_servers:") || mcpu_has(code, "mcp_servers\":") ||
        mcpu_starts(line, "[mcp_servers"))
        return true;
    after = mcpu_from(after, mcpu_span(after, " \t\"'"));
    if (after.size && !mcpu_is_any(after.data[0], ":="))
        return false;
    /* A server's own config may well have `mcp_server: {port: 80}`. */
    return (is_root_name(name) && (has_servers || !mcpu_ends_nocase(name, "server"))) ||
           (*under_mcp && mcpu_is(name, "servers"));
}

bool mcpl_mentions_root_key(mcps_str text)
{
    bool has_servers = mcpu_has(text, "    command:") || mcpu_has(text, "    url:");
    bool under_mcp = false;

    for (mcps_str line; mcpu_next_word(&text, "\r\n", &line);)
        if (line_has_root_key(line, &under_mcp, has_servers))
            return true;
    return false;
}

const char *mcpl_other_owner(mcps_str text)
{
    if (mcps__has_top_key(text, "model_list litellm_settings general_settings"))
        return "LiteLLM";
    return mcps__has_top_key(text, "apiVersion") ? "Kubernetes" : NULL;
}

const mcps__dialect *mcpl_dialect_of(const char *path, mcps_str bytes,
                                     const mcps_allocator *allocator)
{
    const mcps__dialect *dialect = NULL;

    if (mcpl_is_config(path, bytes, allocator) &&
        mcps__recognise(&dialect, path, bytes, allocator) != MCPS_OK)
        return NULL;
    return dialect;
}

bool mcpl_is_mistaken_root(const mcps_value *key, const mcps_value *value)
{
    mcps_str name = mcps_text(key);
    size_t distance = mcpu_distance(name, mcps_cstr("mcp_servers"));

    if (distance == 0)
        return true;
    if (is_root_name(name))
        return mcps__any_child(value, mcps__is_server_like);
    return (distance <= 2 || mcpu_in(name, "servers mcp mcps")) &&
           mcps__any_child(value, mcps__is_mcp_server);
}

static bool has_own_key(const mcps__dialect *dialect, const mcps_value *servers)
{
    for (size_t i = 0; i < mcps_count(servers); i++) {
        for (size_t k = 0; k < mcps_count(mcps_at(servers, i)); k++) {
            mcps_str name = mcps_text(mcps_key_at(mcps_at(servers, i), k));

            if (mcps__key_named(dialect->keys, name) && !mcps__key_named(mcps__generic.keys, name))
                return true;
        }
    }
    return false;
}

/* Anchors, and what has slipped out from under the root key, say nothing of whose the file is. */
static bool is_other_setting(const mcps__dialect *dialect, const mcps_value *key,
                             const mcps_value *value)
{
    mcps_str name = mcps_text(key);

    return !mcpl_is_mistaken_root(key, value) && !mcps__is_server_like(value) &&
           !mcps__is_nothing(value) && !mcps__key_named(dialect->keys, name) &&
           !mcpu_starts(name, "x-") && !mcpu_starts(name, "_") &&
           !mcpu_has(mcps_spelling(value), "&");
}

bool mcpl_is_another_programs(const mcps__dialect *dialect, const char *path,
                              const mcps_value *root)
{
    bool has_other_setting = false;

    if (!mcps__is_object(root) || !mcps_get(root, dialect->root_key) ||
        mcpu_has_nocase(mcps_cstr(path), dialect->name))
        return false;
    for (size_t i = 0; i < root->size; i++) {
        if (mcpu_in(mcps_text(mcps_key_at(root, i)), dialect->other_sections))
            return false;
        has_other_setting |= is_other_setting(dialect, mcps_key_at(root, i), mcps_at(root, i));
    }
    return has_other_setting && !has_own_key(dialect, mcps_get(root, dialect->root_key));
}
