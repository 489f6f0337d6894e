#include "config/config.h"

#include "base/error.h"
#include "base/unicode.h"
#include "config/interpolate.h"

#include <mcpschema/io.h>

const mcps__dialect *mcps__dialect_named(const char *name)
{
    static const mcps__dialect *const dialects[] = {&mcps__hermes};

    for (size_t i = 0; name && i < MCPS__COUNT(dialects); i++)
        if (strcmp(name, dialects[i]->name) == 0)
            return dialects[i];
    return NULL;
}

const mcps__key *mcps__key_named(const mcps__key *keys, mcps_str name)
{
    for (; keys && keys->name; keys++)
        if (keys->name[0] == mcps__byte(name, 0) && mcps__is(name, keys->name))
            return keys;
    return NULL;
}

bool mcps__read_boolish(const mcps_value *value, bool *out)
{
    mcps_str text = mcps__trim(mcps_text(value));

    *out = mcps__in_nocase(text, "true 1 yes on");
    return (mcps__is_kind(value, MCPS_BOOLEAN) || mcps__is_string(value)) &&
           (*out || mcps__in_nocase(text, "false 0 no off"));
}

mcps__setting mcps__setting_at(const mcps__setting *parent, size_t index)
{
    mcps__setting child = {parent,
                           mcps_key_at(parent->written, index),
                           index,
                           mcps_at(parent->written, index),
                           mcps_at(parent->value, index),
                           NULL};

    if (parent->spec && mcps__is_string(child.key))
        child.spec = mcps__key_named(parent->spec->children, mcps_text(child.key));
    return child;
}

mcps__setting mcps__setting_get(const mcps__setting *parent, const char *key)
{
    const mcps__member *member = mcps__find_member(parent->written, mcps_cstr(key));

    return mcps__setting_at(parent,
                            member ? (size_t)(member - parent->written->members) : SIZE_MAX);
}

void mcps__put_setting_path(mcps__buf *buf, const mcps__setting *setting, const mcps__setting *top,
                            void (*put_key)(void *user, mcps__buf *buf,
                                            const mcps__setting *setting),
                            void *user)
{
    if (setting == top || !setting->parent)
        return;
    mcps__put_setting_path(buf, setting->parent, top, put_key, user);
    if (!setting->key) {
        mcps__putf(buf, "[%zu]", setting->index);
        return;
    }
    if (setting->parent != top && setting->parent->parent)
        mcps__putc(buf, '.');
    if (put_key)
        put_key(user, buf, setting);
    else
        mcps__put(buf, mcps__python_text(setting->key));
}

static void collect_fields(mcps_doc *doc, mcps_server *server, const mcps__setting *section)
{
    for (size_t i = 0; mcps__is_object(section->written) && i < section->written->size; i++) {
        mcps__setting found = mcps__setting_at(section, i);
        bool wanted = found.spec && (found.spec->field || found.spec->children);
        mcps__setting *kept = wanted ? mcps__alloc(doc, sizeof *kept) : NULL;

        if (!kept)
            continue;
        *kept = found;
        if (found.spec->field)
            server->fields[found.spec->field] = kept;
        collect_fields(doc, server, kept);
    }
}

static mcps_transport transport_of(const mcps_server *server)
{
    if (!server->fields[MCPS_FIELD_URL])
        return MCPS_TRANSPORT_STDIO;
    return mcps__string_is(mcps_server_get(server, MCPS_FIELD_TRANSPORT), "sse")
               ? MCPS_TRANSPORT_SSE
               : MCPS_TRANSPORT_HTTP;
}

static void collect_servers(mcps_config *config)
{
    const mcps_value *section = config->section.written;
    mcps__key *entry_spec = mcps__alloc(config->derived, sizeof *entry_spec);
    size_t count = 0;

    for (size_t i = 0; mcps__is_object(section) && i < section->size; i++)
        count += mcps__is_object(section->members[i].value);
    config->servers = count ? mcps__alloc(config->derived, count * sizeof(mcps_server)) : NULL;
    if (!config->servers || !entry_spec)
        return;
    *entry_spec =
        (mcps__key){.name = "", .type = MCPS__TYPE_SECTION, .children = config->dialect->keys};
    for (size_t i = 0; i < section->size; i++) {
        if (!mcps__is_object(section->members[i].value))
            continue;

        mcps_server *server = &config->servers[config->count++];
        *server = (mcps_server){.entry = mcps__setting_at(&config->section, i)};
        server->entry.spec = entry_spec;
        collect_fields(config->derived, server, &server->entry);
        server->transport = transport_of(server);
    }
}

mcps_status mcps__config_new(mcps_config **out, mcps_doc *doc, const mcps__dialect *dialect,
                             const mcps_variables *variables, mcps_error *error)
{
    mcps_doc *derived = mcps__doc_derive(doc);
    mcps_config *config = derived ? mcps__alloc(derived, sizeof *config) : NULL;
    mcps_status status = MCPS_ERR_NOMEM;

    if (config) {
        *config = (mcps_config){dialect, doc, derived,
                                .root = {.written = doc->root, .value = doc->root}};
        config->section = mcps__setting_get(&config->root, dialect->root_key);
        status = mcps__interpolate_into(derived, &config->section.value, variables);
    }
    if (status == MCPS_OK)
        collect_servers(config);
    status = mcps__doc_finish(&derived, derived, NULL, status);
    *out = status == MCPS_OK ? config : NULL;
    if (status == MCPS_ERR_LIMIT)
        return mcps__fail(error, status, 0, "use fewer references",
                          "with variables expanded, the config passes the limit of 256 MiB");
    return status == MCPS_OK ? MCPS_OK : mcps__fail_nomem(error);
}

mcps_status mcps_config_read(mcps_config **out, mcps_str bytes, const char *dialect,
                             const mcps_variables *variables, const mcps_allocator *allocator,
                             mcps_error *error)
{
    const mcps__dialect *table = mcps__dialect_named(dialect);
    mcps_doc *doc;

    *out = NULL;
    if (!table)
        return mcps__fail(error, MCPS_ERR_VALUE, 0, "use \"hermes\"", "no dialect has this name");

    mcps_status status = mcps_read_yaml(&doc, bytes, 0, allocator, error);
    if (status == MCPS_OK)
        status = mcps__config_new(out, doc, table, variables, error);
    mcps_doc_release(doc);
    return status;
}

void mcps_config_free(mcps_config *config)
{
    if (config)
        mcps_doc_release(config->derived);
}

mcps_doc *mcps_config_doc(const mcps_config *config)
{
    return config->doc;
}

const mcps_server *mcps_config_server(const mcps_config *config, size_t index)
{
    return index < config->count ? &config->servers[index] : NULL;
}

mcps_str mcps_server_name(const mcps_server *server)
{
    return mcps__python_text(server->entry.key);
}

mcps_transport mcps_server_transport(const mcps_server *server)
{
    return server->transport;
}

const mcps_value *mcps_server_entry(const mcps_server *server)
{
    return server->entry.value;
}

const mcps_value *mcps_server_get(const mcps_server *server, mcps_field field)
{
    return (size_t)field < MCPS__FIELD_COUNT && server->fields[field] ? server->fields[field]->value
                                                                      : NULL;
}

bool mcps__server_is_enabled(const mcps_server *server)
{
    bool enabled;

    return !mcps__read_boolish(mcps_server_get(server, MCPS_FIELD_ENABLED), &enabled) || enabled;
}
