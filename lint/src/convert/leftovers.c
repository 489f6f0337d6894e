/* Names each key of an entry that no other part has taken, and what its loss means. */
#include "convert/converter.h"

#define NEEDED(field) MCPS__FIELD_BIT(MCPS_FIELD_##field)

/* Without these a server is likely to fail, or to act on something else. */
static const uint64_t needed =
    NEEDED(ENV) | NEEDED(ENV_FILE) | NEEDED(ENV_NAMES) | NEEDED(CWD) | NEEDED(HEADERS) |
    NEEDED(HEADER_VARIABLES) | NEEDED(HEADERS_HELPER) | NEEDED(BEARER_TOKEN) |
    NEEDED(BEARER_VARIABLE) | NEEDED(IDENTITY_HEADER) | NEEDED(CLIENT_CERT) | NEEDED(CLIENT_KEY) |
    NEEDED(CA_BUNDLE) | NEEDED(OAUTH_CLIENT_ID) | NEEDED(OAUTH_CLIENT_SECRET) |
    NEEDED(OAUTH_SECRET_VARIABLE) | NEEDED(CERTIFICATE_FILES) | NEEDED(PROXY) |
    NEEDED(CREDENTIAL_PROVIDER) | NEEDED(EXECUTION_HOST);

typedef enum restricts { UNLESS_EMPTY, IF_FALSE, IF_TRUE } restricts;

/* Keys that restrict a server, and that no other client has. */
static const struct {
    const char *key;
    restricts when;
    const char *exposed;
} restrictions[] = {
    {"resources", IF_FALSE, "the server's resources are now exposed"},
    {"prompts", IF_FALSE, "the server's prompts are now exposed"},
    {"sampling", UNLESS_EMPTY, "the model is now exposed to the server's sampling requests"},
    {"elicitation", IF_FALSE, "the user is now exposed to the server's questions"},
    {"sandboxEnabled", IF_TRUE, "files and the network are now exposed to the server"},
    {"sandbox", UNLESS_EMPTY, "files and the network are now exposed to the server"},
    {"omit_tools_from", UNLESS_EMPTY, "the server's tools are now exposed in every mode"},
    {"strict_redirect_headers", IF_TRUE, "its headers may now be exposed by a redirect"},
};

const char *mcpl_exposure_by_name(const mcpl_setting *setting)
{
    const mcps_value *enabled = mcps_get(setting->written, "enabled");
    const mcps_value *value = enabled ? enabled : setting->written;
    bool flag;

    if (!mcps__read_boolish(value, &flag))
        flag = mcps__is_truthy(value);
    if (enabled && flag && setting->written->size == 1)
        return NULL;
    for (size_t i = 0; i < MCPU_COUNT(restrictions); i++)
        if (strcmp(setting->spec->name, restrictions[i].key) == 0 &&
            (restrictions[i].when == UNLESS_EMPTY || flag == (restrictions[i].when == IF_TRUE)))
            return restrictions[i].exposed;
    return NULL;
}

static const char *exposure_of(const mcpl_converter *cv, const mcpl_setting *setting)
{
    const mcps__key *key = setting->spec;
    bool holds_filters = key->children && key->children->field == MCPS_FIELD_INCLUDE;

    switch (holds_filters ? MCPS_FIELD_INCLUDE : key->field) {
    case MCPS_FIELD_INCLUDE:
    case MCPS_FIELD_EXCLUDE:
        return cv->server.policy->keeps_none ? NULL
                                             : "the tools that it was meant to hide are exposed";
    case MCPS_FIELD_TOOL_SETTINGS:
        return "these tools are now exposed without their own approval settings";
    case MCPS_FIELD_OAUTH_SCOPES:
        return "whatever a login grants by default is now exposed";
    default:
        return mcpl_exposure_by_name(setting);
    }
}

static bool holds_reference(mcpl_converter *cv, const mcpl_setting *setting, mcps_field field)
{
    mcpl_phrase phrase;

    for (size_t i = 0; i < mcps_count(setting->written); i++) {
        mcpl_setting child = mcps__setting_at(setting, i);

        if (holds_reference(cv, &child, field))
            return true;
    }
    return mcpl_phrase_of(cv, setting, field, &phrase) && mcpl_phrase_has_reference(cv, &phrase);
}

static void report_known(mcpl_converter *cv, const mcpl_setting *setting)
{
    mcps_field field = setting->spec->field;
    const char *exposed = exposure_of(cv, setting);
    bool is_needed = (needed & MCPS__FIELD_BIT(field)) ||
                     (field == MCPS_FIELD_TLS_VERIFY && mcps__is_string(setting->written));
    const char *effect = exposed     ? exposed
                         : is_needed ? "the server may not work without it"
                         : holds_reference(cv, setting, field) ? "a variable is lost with it"
                                                               : NULL;

    mcpl_report_loss(cv, effect ? MCPL_WARNING : MCPL_NOTE, setting,
                     "is not carried over to %s%s%s", cv->to->client, effect ? "; " : "",
                     effect ? effect : "");
}

static bool is_taken(const mcpl_converter *cv, const mcpl_setting *setting)
{
    mcps_field field = setting->spec->field;

    return (cv->server.taken & MCPS__FIELD_BIT(field)) &&
           cv->server.source->fields[field]->key == setting->key;
}

/* A section is gone through key by key only if some of them could have been carried. */
static bool has_fields(const mcps__key *keys)
{
    for (; keys && keys->name; keys++)
        if (mcps__is_portable(keys->field))
            return true;
    return false;
}

static bool is_empty(const mcps_value *value)
{
    return mcps__is_container(value) && value->size == 0;
}

static void report_section(mcpl_converter *cv, const mcpl_setting *section)
{
    for (size_t i = 0; i < section->written->size; i++) {
        mcpl_setting setting = mcps__setting_at(section, i);
        const mcps__key *key = setting.spec;

        if (key ? is_taken(cv, &setting) || is_empty(setting.written)
                : setting.key == cv->server.foreign_trust)
            continue;
        if (!key)
            mcpl_report_loss(cv, MCPL_NOTE, &setting, "is dropped: it is not a known key of %s",
                             cv->from->client);
        else if (!mcpl_key_applies(key, cv->server.transport))
            mcpl_report_loss(cv, MCPL_NOTE, &setting, "is dropped: it is for the other transport");
        else if (mcps__is_nothing(setting.written))
            mcpl_report_loss(cv, MCPL_NOTE, &setting, "is dropped: it is null");
        else if (has_fields(key->children) && mcps__is_object(setting.written))
            report_section(cv, &setting);
        else
            report_known(cv, &setting);
    }
}

void mcpl_report_leftovers(mcpl_converter *cv)
{
    report_section(cv, &cv->server.source->entry);
}
