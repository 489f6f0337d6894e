/* Credentials written into the file. Only the text as written is looked at. */
#include "rules/config/secrets.h"

#include "config/variables.h"
#include "engine/file_type.h"
#include "rules/config/rules.h"
#include "secrets/credential.h"
#include "util/url.h"

enum { LITERAL_SECRET, PLACEHOLDER };

/* No client reads a value this far below the root. */
enum { DEEPEST = 12 };

static const mcpl_rule rules[] = {
    [LITERAL_SECRET] =
        {"literal-secret", MCPL_WARNING, "a credential is written into the file",
         "Found by the name of a variable, header, option or query parameter, by a password or a "
         "long key in a URL, or by a vendor's token prefix; also in a reference's default and in "
         "JSON inside a value. Paths and names of things are left alone. Outside the servers, only "
         "what looks like a generated key counts. Once committed, a secret stays in the history, "
         "so replace it as well.",
         MCPL_STDIO "env:\n      API_TOKEN: fake0123456789abcdef\n",
         MCPL_STDIO "env:\n      API_TOKEN: ${API_TOKEN}\n", .effect = MCPS__UNSAFE,
         .security_severity = "8.0"},
    [PLACEHOLDER] = {"placeholder", MCPL_NOTE, "a credential is still to be filled in",
                     "`<your-token>`, `xxx` and their like are no secrets, and neither is the "
                     "plain password of a database on this machine.",
                     MCPL_STDIO "env:\n      API_TOKEN: <your-token>\n",
                     MCPL_STDIO "env:\n      API_TOKEN: ${API_TOKEN}\n", .effect = MCPS__HARMLESS},
};

/* `--token=VALUE`, `NAME=VALUE`, `Authorization: VALUE`, or the value after `--token`. */
static mcps_str credential_in_argument(const mcpl_setting *item, mcps_str text)
{
    mcps_str previous = mcps_text(mcps_at(item->parent->written, item->index - 1));
    mcps_str name = mcpu_slice(text, 0, mcpu_span_alnum(text, "_-"));

    if (mcpu_starts(previous, "--") && mcpu_span_alnum(previous, "_-") == previous.size &&
        !mcpu_starts(text, "-") && mcps__credential_under(previous, text).size)
        return mcps__credential_under(previous, text);
    if (!mcpu_is_any(mcpu_byte(text, name.size), "=:"))
        return mcps_cstr("");

    mcps_str value = mcpu_from(text, name.size + 1);
    mcps_str found = mcps__credential_under(name, value);
    return found.size ? found : mcps__credential_in_url(value);
}

static mcps_str credential_of(const mcpl_setting *setting, mcps_str text)
{
    const mcps__key *key = mcpl_governing_key(setting);
    mcps_field field = mcpl_field_of(setting);
    mcps_str found = mcps__credential_in_url(mcpu_trim(text));
    bool is_passphrase = field == MCPS_FIELD_CLIENT_CERT && !setting->key && setting->index == 2;

    if (found.size)
        return found;
    /* These keys take a variable's name, so a value there is both lost and given away. */
    if (field == MCPS_FIELD_BEARER_VARIABLE || field == MCPS_FIELD_HEADER_VARIABLES ||
        field == MCPS_FIELD_ENV_NAMES || field == MCPS_FIELD_OAUTH_SECRET_VARIABLE)
        return mcps__looks_random(text) ? text : found;
    if (is_passphrase || (key && (key->flags & MCPS__KEY_SECRET)))
        return mcps__has_variable(text) ? found : text;
    if (field == MCPS_FIELD_AUTH)
        return mcps__without_scheme(text).size < text.size
                   ? mcps__credential_under(mcps_cstr("token"), text)
                   : found;
    if (!setting->key)
        return field == MCPS_FIELD_ARGS || field == MCPS_FIELD_ENV || field == MCPS_FIELD_HEADERS
                   ? credential_in_argument(setting, text)
                   : found;
    if (mcpu_starts_nocase(text, "Bearer ") && field == MCPS_FIELD_HEADERS)
        return mcps__credential_under(mcps_cstr("token"), text);
    return setting->spec ? found : mcps__credential_under(mcps_text(setting->key), text);
}

/* `${NAME:-default}` is judged by its default, under either name. */
static mcps_str credential_in_defaults(const mcpl_setting *setting, mcps_str text)
{
    for (mcps__variable v; mcps__next_any_variable(&text, &v);) {
        mcps_str found = mcps__credential_under(v.name, v.fallback);

        found = found.size ? found : mcps__credential_under(mcps_text(setting->key), v.fallback);
        found = found.size ? found : mcps__credential_in_url(v.fallback);
        if (found.size)
            return found;
    }
    return mcps_cstr("");
}

static mcps_str find_credential(const mcpl_setting *setting, mcps_str text)
{
    mcps_field field = mcpl_field_of(setting);
    bool may_hold_more =
        field == MCPS_FIELD_ENV || field == MCPS_FIELD_ARGS || field == MCPS_FIELD_COMMAND;
    mcps_str found = credential_of(setting, text);

    if (!found.size && mcpu_has(text, ":-"))
        found = credential_in_defaults(setting, text);
    if (!found.size && (may_hold_more || field == MCPS_FIELD_URL || !field))
        found = mcps__credential_in_path(text);
    if (!found.size && may_hold_more)
        found = mcps__credential_in_json(text);
    return found.size || !may_hold_more ? found : mcps__credential_within(text);
}

/* The password of a database for development, on this machine or in a container beside it. */
static bool is_local_password(mcps_str text, mcps_str credential)
{
    size_t scheme = mcpu_find(text, mcps_cstr("://"));
    mcpu_url url =
        mcpu_split_url(mcpu_from(text, mcpu_find_last(mcpu_slice(text, 0, scheme), "=-") + 1));

    return scheme != MCPU_NOT_FOUND && url.password.data == credential.data &&
           !mcps__looks_random(credential) &&
           (mcpu_in_nocase(url.host,
                           "localhost 127.0.0.1 [::1] host.docker.internal db postgres") ||
            mcpu_same(url.user, url.password));
}

static bool is_sample_token(mcps_str text)
{
    return mcpu_has_nocase(text, "xxxxxxxx") || mcpu_has(text, "EXAMPLE") ||
           (mcpu_has_nocase(text, "your") && !mcps__looks_random(text));
}

static void report_secret(mcpl_run *run, const mcpl_setting *setting)
{
    mcpl_report_on(run, &rules[LITERAL_SECRET], setting,
                   "holds a literal secret; %s uses it, and so can anyone who reads this file",
                   run->client);
}

static mcps_str credential_in(mcpl_run *run, const mcpl_setting *setting, bool *is_placeholder)
{
    mcps_str text = mcps_text(setting->written);

    *is_placeholder = false;
    if (!mcps__is_string(setting->written))
        return mcps_cstr("");

    bool is_token = mcpl_holds_token(run, text);
    mcps_str credential = is_token ? text : find_credential(setting, text);
    if (credential.size)
        *is_placeholder =
            is_token ? is_sample_token(text)
                     : mcps__is_placeholder(credential) || is_local_password(text, credential);
    return credential;
}

mcps_str mcpl_literal_secret(mcpl_run *run, const mcpl_setting *setting)
{
    bool is_placeholder;
    mcps_str credential = credential_in(run, setting, &is_placeholder);

    return is_placeholder ? mcps_cstr("") : credential;
}

static void check_any(mcpl_run *run, const mcpl_setting *setting)
{
    bool is_placeholder;

    if (credential_in(run, setting, &is_placeholder).size == 0)
        return;

    mcps_field field = mcpl_field_of(setting);
    if (is_placeholder)
        mcpl_report_on(run, &rules[PLACEHOLDER], setting,
                       "holds what looks like a placeholder for a secret; %s sends it as it is",
                       run->client);
    else
        report_secret(run, setting);
    bool is_variable = setting->key && !setting->spec && field == MCPS_FIELD_ENV &&
                       mcpu_span_alnum(mcps_text(setting->key), "_") == setting->key->size;
    const char *advice = mcpl_variable_advice(
        run, field, is_variable ? mcpl_show(run, mcps_text(setting->key)) : "VAR");
    mcpl_hint(run, "%s%s", advice,
              run->dialect->launch.env_file
                  ? " in its place, and set that variable in a `.env` that is not committed"
                  : "");
}

static bool is_generated_key(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_str text = mcps_text(setting->written);
    bool is_hidden_input = mcps__string_is(setting->key, "default") &&
                           mcps_is_true(mcps_get(setting->parent->written, "password"));

    if (mcpl_holds_token(run, text))
        return !is_sample_token(text);
    if (!mcps__looks_random(text))
        return false;

    mcps_str found = is_hidden_input ? text
                     : setting->key  ? mcps__credential_under(mcps_text(setting->key), text)
                                     : credential_in_argument(setting, text);
    return mcps__looks_random(found.size ? found : mcps__credential_in_url(text));
}

static bool is_section(const mcps_config *config, const mcps_value *value)
{
    return value == config->section.written &&
           mcps__is_kind(value, config->dialect->lists_servers ? MCPS_ARRAY : MCPS_OBJECT);
}

static void check_outside(mcpl_run *run, const mcpl_setting *parent, size_t depth)
{
    for (size_t i = 0; depth < DEEPEST && i < mcps_count(parent->written); i++) {
        mcpl_setting setting = mcps__setting_at(parent, i);
        bool is_of_project = run->dialect->projects_key && depth == 2 &&
                             mcps__string_is(setting.key, run->dialect->root_key);

        if (mcps__is_string(setting.written) && is_generated_key(run, &setting)) {
            mcpl_report_on(run, &rules[LITERAL_SECRET], &setting,
                           "holds a literal secret; anyone who reads this file can use it");
            mcpl_hint(run, "keep it in a variable, or in a file that is not committed");
        } else if (!is_of_project && !is_section(run->config, setting.written)) {
            check_outside(run, &setting, depth + 1);
        }
    }
}

/* The walk reaches only the servers under the right key. */
static void check_config(mcpl_run *run)
{
    const mcps_config *config = run->config;
    bool is_all_servers = !config->section.parent || (config->count && config->section_count == 0);

    if (!is_all_servers && (!run->dialect->is_presumed || mcpl_mentions_root_key(run->doc->text)))
        check_outside(run, &config->root, 0);
}

const mcpl_family mcpl_secret_rules = {rules, MCPU_COUNT(rules), .check_config = check_config,
                                       .check_any = check_any};
