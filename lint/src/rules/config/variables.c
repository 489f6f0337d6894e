/* References to variables. A message may name a variable, and never gives its value or a default.
 */
#include "rules/config/rules.h"

#include "config/interpolate.h"

enum { VARIABLE_SYNTAX, UNSET_VARIABLE };

/* One value with thousands of faulty references needs no more than this many findings. */
enum { MOST_PER_VALUE = 16 };

static const mcpl_rule rules[] = {
    [VARIABLE_SYNTAX] =
        {"variable-syntax", MCPL_WARNING, "a variable is written in a form that is not expanded",
         "Hermes expands `${NAME}` and `${env:NAME}` in values. `$NAME`, defaults, nesting and "
         "other clients' forms reach the server as written. The arguments of a shell are left "
         "alone, and the built-in names of later versions, such as `${userHome}`, are a note. For "
         "other clients, see `foreign-variable`.",
         MCPL_HTTP "headers:\n      Authorization: Bearer $API_TOKEN\n",
         MCPL_HTTP "headers:\n      Authorization: Bearer ${API_TOKEN}\n",
         .effect = MCPS__VALUE_CHANGED},
    [UNSET_VARIABLE] = {"unset-variable", MCPL_WARNING,
                        "a variable is unset or empty on this machine",
                        "For an unset variable the server gets the reference itself or nothing, "
                        "depending on the client. Reported only under `--check-env`.",
                        MCPL_DEMO "command: ls\n    args: [\"${DEMO_FOLDER}\"]\n",
                        MCPL_DEMO "command: ls\n    args: [\"${HOME}\"]\n",
                        "--check-env config.yaml", .effect = MCPS__VALUE_CHANGED,
                        .needs_machine = true},
};

#define LATER_BUILT_INS "userHome workspaceFolder workspaceFolderBasename pathSeparator /"

static bool is_upper_case(mcps_str name)
{
    for (size_t i = 0; i < name.size; i++)
        if (mcpu_is_lower(name.data[i]))
            return false;
    return mcpu_span(name, "_0123456789") < name.size;
}

/* What follows a `$` may be the rest of a password, so only words are taken for a variable's name:
 * upper-case ones, with digits where names have them, as in S3_KEY or OAUTH2_TOKEN. */
const char *mcpl_shown_variable(mcpl_run *run, mcps_str name)
{
    mcps_str rest = name;

    for (mcps_str word; mcpu_next_word(&rest, "_", &word);)
        if (word.size > 3 && mcpu_find_any(word, "0123456789") < word.size - 1)
            return "NAME";
    return is_upper_case(name) ? mcpl_show(run, name) : "NAME";
}

static void report_syntax(mcpl_run *run, const mcpl_setting *setting, const char *what,
                          mcps_str name)
{
    mcpl_report_on(run, &rules[VARIABLE_SYNTAX], setting, "holds %s; %s sends it as literal text",
                   what, run->client);
    mcpl_hint(run, "write `${%s}`", mcpl_shown_variable(run, name));
}

static bool has_default(mcps_str name, mcps_str after)
{
    if (mcpu_starts(after, ":"))
        return name.size && mcpu_is_any(mcpu_byte(after, 1), "-=?+");
    return is_upper_case(name) && mcpu_starts(after, "-") && !mcpu_is_upper(mcpu_byte(after, 1));
}

/* Returns false if the reference has a form that can be expanded. */
static bool report_odd_reference(mcpl_run *run, const mcpl_setting *setting, mcps_str body,
                                 bool for_shell)
{
    mcps_str name = mcpu_leading_name(body);
    mcps_str after = mcpu_from(body, name.size);

    if (mcpu_in(body, LATER_BUILT_INS)) {
        mcpl_report_on(
            run, &rules[VARIABLE_SYNTAX], setting,
            "holds `${%s}`, which only later versions expand; %s 0.20.0 sends it as literal text",
            mcpl_show(run, body), run->client);
        mcpl_demote(run, MCPL_NOTE);
        mcpl_hint(run, "for every version, write the path, or `${HOME}` for the home directory");
    } else if (for_shell) {
        return mcpu_span_alnum(body, "_") != body.size;
    } else if (body.size == 0) {
        report_syntax(run, setting, "a reference with no name", body);
    } else if (mcpu_has(body, "{")) {
        report_syntax(run, setting, "a nested or doubled `${`, which is not expanded",
                      mcps_cstr(""));
    } else if (has_default(name, after)) {
        report_syntax(run, setting,
                      mcpl_format(run, "`${%s...}` with a default, which is not supported",
                                  mcpl_shown_variable(run, name)),
                      name);
    } else if (name.size && mcpu_starts(after, ":")) {
        /* Only after a known prefix is the rest a name; `${KEY:fallback}` may hold a secret. */
        bool is_prefix = mcpu_in_nocase(name, "env input vault secret secrets file");

        report_syntax(
            run, setting,
            mcpl_format(run, "`${%s:...}`, and the only prefix is a lower-case `env:`",
                        is_prefix ? mcpl_show(run, name) : mcpl_shown_variable(run, name)),
            is_prefix ? mcpu_leading_name(mcpu_trim(mcpu_from(after, 1))) : name);
    } else {
        return false;
    }
    return true;
}

/* A later program in the chain expands these itself, from the entry's `env`. */
static bool is_passed_on(const mcpl_run *run, const mcpl_setting *setting, mcps_str name)
{
    return mcpl_field_of(setting) == MCPS_FIELD_ARGS &&
           mcps__find_member(mcps_server_get(run->server, MCPS_FIELD_ENV), name);
}

void mcpl_check_is_set(mcpl_run *run, const mcpl_setting *setting, mcps_str name)
{
    const mcpl_environment *env = &run->linter->env;
    const char *unset = run->dialect->variables.unset;
    mcps_str value;
    bool is_set = mcps__look_up(&env->variables, name, &value);

    if ((is_set && value.size > 0) || env->mode != MCPL_ENV_CHECK ||
        !mcps_server_is_enabled(run->server) || is_passed_on(run, setting, name))
        return;

    const char *shown = mcpl_show(run, mcpu_slice(name, 0, mcpu_span_alnum(name, "_-.")));
    mcpl_report_on(run, &rules[UNSET_VARIABLE], setting, "uses `%s`, which is %s; %s sends %s",
                   shown, is_set ? "empty" : "not set", run->client,
                   is_set  ? "nothing in its place"
                   : unset ? unset
                           : "no value for it");
    if (mcpl_field_of(setting) == MCPS_FIELD_BEARER_VARIABLE)
        mcpl_set_effect(run, MCPS__SERVER_LOST);
    mcpl_hint(run, "set `%s` in the %senvironment", shown,
              run->dialect->launch.env_file ? "`.env` beside this config, or in the " : "");
}

static void check_references(mcpl_run *run, const mcpl_setting *setting, bool for_shell)
{
    size_t limit = mcpl_report_count(run->report) + MOST_PER_VALUE;
    mcps_str rest = mcps_text(setting->written);
    mcps__reference reference;
    mcps_str value;

    while (mcpl_report_count(run->report) < limit && mcps__next_reference(&rest, &reference))
        if (mcps__look_up(&run->linter->env.variables, reference.name, &value) ||
            !report_odd_reference(run, setting, reference.name, for_shell))
            mcpl_check_is_set(run, setting, reference.name);
}

/* A `$` in a password or in an OData query is no mistake, so the name must stand on its own. */
bool mcpl_is_bare_reference(mcps_str text, size_t dollar, mcps_str name)
{
    char before = mcpu_byte(text, dollar - 1);
    char after = mcpu_byte(text, dollar + 1 + name.size);
    bool stands_alone = (!before || before == ' ') && !after;

    if (!(!before || mcpu_is_any(before, " =:/,;\"'@")) ||
        !(!after || mcpu_is_any(after, " /\\:@&,;\"'")))
        return false;
    return is_upper_case(name) || (stands_alone && mcpu_has(mcpu_from(name, 1), "_"));
}

static void check_other_forms(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_str text = mcps_text(setting->written);
    size_t last_brace = mcpu_find_last(text, "}");
    size_t limit = mcpl_report_count(run->report) + MOST_PER_VALUE;

    for (size_t i = 0; i < text.size && mcpl_report_count(run->report) < limit; i++) {
        mcps_str rest = mcpu_from(text, i);

        if (mcpu_starts(rest, "${}")) {
            report_syntax(run, setting, "a reference with no name", mcps_cstr(""));
        } else if (mcpu_starts(rest, "${") && (last_brace == MCPU_NOT_FOUND || last_brace < i)) {
            mcps_str name = mcpu_leading_name(mcpu_from(rest, 2));

            if (is_upper_case(name))
                report_syntax(run, setting,
                              mcpl_format(run, "`${%s` with no closing brace",
                                          mcpl_shown_variable(run, name)),
                              name);
        } else if (mcpu_starts(rest, "${")) {
            i += mcpu_find_any(rest, "}");
        } else if (mcpu_starts(rest, "{env:") || mcpu_starts(rest, "$env:")) {
            report_syntax(run, setting,
                          "another program's form of a variable, which is not expanded",
                          mcpu_leading_name(mcpu_from(rest, 5)));
        } else if (rest.data[0] == '$') {
            mcps_str name = mcpu_leading_name(mcpu_from(rest, 1));

            if (!mcpl_is_bare_reference(text, i, name))
                continue;
            report_syntax(run, setting,
                          mcpl_format(run, "`$%s`, which is not expanded without braces",
                                      mcpl_shown_variable(run, name)),
                          name);
            mcpl_fix_variable(run, setting, mcpu_slice(rest, 0, name.size + 1), name);
        }
    }
}

static void check_any(mcpl_run *run, const mcpl_setting *setting)
{
    if (!mcps__is_string(setting->written) || !mcpu_has_any(mcps_text(setting->written), "${") ||
        !mcpl_governing_key(setting) || !run->dialect->variables.take_any_name)
        return;

    bool for_shell =
        mcpl_field_of(setting) == MCPS_FIELD_ARGS && mcpl_expands_own_arguments(run->server);
    check_references(run, setting, for_shell);
    if (!for_shell)
        check_other_forms(run, setting);
}

const mcpl_family mcpl_variable_rules = {rules, MCPU_COUNT(rules), .check_any = check_any};
