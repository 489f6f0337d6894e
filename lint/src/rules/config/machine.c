/* What a config needs of this machine. Files are only looked for, never opened or run. */
#include "rules/config/rules.h"

#include "config/interpolate.h"
#include "config/variables.h"
#include "platform/programs.h"

enum { MISSING_COMMAND, MISSING_PATH, PASTED_VARIABLE };

static const mcpl_rule rules[] = {
    [MISSING_COMMAND] = {"missing-command", MCPL_ERROR, "the command is not on this machine",
                         "It is looked for on the entry's own `PATH` or else the inherited one, "
                         "and for Hermes's `npx`, `npm` and `node` in three more places. Reported "
                         "only under `--check-env`.",
                         MCPL_DEMO "command: no-such-program\n", MCPL_DEMO "command: sh\n",
                         "--check-env config.yaml", .effect = MCPS__SERVER_LOST,
                         .needs_machine = true},
    [MISSING_PATH] = {"missing-path", MCPL_ERROR,
                      "a directory or a certificate is not on this machine",
                      "A missing `cwd` is usually reported as a missing executable, and Hermes "
                      "hangs on a missing certificate. Reported only under `--check-env`.",
                      MCPL_HTTP "ssl_verify: /no/such/ca.pem\n", MCPL_HTTP "ssl_verify: true\n",
                      "--check-env config.yaml", .effect = MCPS__SERVER_LOST,
                      .needs_machine = true},
    [PASTED_VARIABLE] =
        {"pasted-variable", MCPL_ERROR, "a variable's value breaks the file",
         "opencode puts a variable's value into the text of the file as it is, so a quote or a "
         "line break in it makes the JSON invalid. Reported only under `--check-env`.",
         .effect = MCPS__FILE_REFUSED, .evidence = MCPS__OBSERVED, .needs_machine = true},
};

static mcps_str variable(const mcpl_run *run, const char *name)
{
    mcps_str value;

    return mcps__look_up(&run->linter->env.variables, mcps_cstr(name), &value) ? value
                                                                               : mcps_cstr("");
}

/* Makes a path that starts with `~` one to be found from the home folder. */
static void expand_tilde(const mcpl_run *run, mcps_str *directory, mcps_str *path)
{
    if (mcpu_starts(*path, "~") && mcpu_is_any(mcpu_byte(*path, 1), mcpl_separators())) {
        *directory = variable(run, mcpl_is_on_windows() ? "USERPROFILE" : "HOME");
        *path = mcpu_from(*path, 2);
    }
}

/* `directory` may be empty, and is not used for a path that is absolute. */
static mcpl_file_kind kind_at(mcpl_run *run, mcps_str directory, mcps_str path, bool expands_tilde)
{
    mcpu_buf full = mcpu_buf_make(&run->linter->allocator);

    if (expands_tilde)
        expand_tilde(run, &directory, &path);
    mcpl_put_joined(&full, directory, path);

    mcpl_file_kind kind = mcpl_files_kind(&run->linter->env.files, mcpu_buf_cstr(&full));
    mcps__doc_absorb(run->report->strings, &full);
    return kind;
}

static mcpl_file_kind program_at(mcpl_run *run, mcpl_program_search *search, mcps_str directory,
                                 mcps_str path)
{
    expand_tilde(run, &directory, &path);
    return mcpl_find_program_in(search, directory, path);
}

static const mcps_value *own_path(const mcpl_run *run)
{
    const mcps_value *env = mcps_server_get(run->server, MCPS_FIELD_ENV);
    const mcps_value *path = mcps_get(env, "PATH");

    return path || !mcpl_is_on_windows() ? path : mcps_get(env, "Path");
}

static bool is_on_path(mcpl_run *run, mcpl_program_search *search, mcps_str command)
{
    mcps_str directories = own_path(run) ? mcps_text(own_path(run)) : variable(run, "PATH");
    mcps_str home = mcpl_folder_of(mcps_cstr(run->path));

    if (mcps__has_reference(directories) || mcpl_find_program_on(search, directories, command))
        return true;
    if (!run->dialect->finds_own_node || !mcpu_in(command, "npx npm node"))
        return false;

    mcps_str rest = mcps_cstr("node/bin ~/.local/bin /usr/local/bin");
    for (mcps_str place; mcpu_next_word(&rest, " ", &place);) {
        const char *path = mcpl_format(run, "%.*s/%.*s", MCPU_SHOW(place), MCPU_SHOW(command));

        if (program_at(run, search, home, mcps_cstr(path)) == MCPL_PROGRAM)
            return true;
    }
    return false;
}

static mcps__reaction on_missing(const mcpl_run *run, const mcpl_setting *setting)
{
    return run->dialect->coerces_values ? mcpl_on_wrong(run, setting)
                                        : mcpl_plainly(MCPS__SERVER_LOST);
}

static void check_command(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_str command = mcpu_trim(mcps_text(setting->value));
    mcps_str cwd = mcps_text(mcps_server_get(run->server, MCPS_FIELD_CWD));
    mcpl_program_search search = {&run->linter->env.files, variable(run, "PATHEXT"),
                                  mcpu_buf_make(&run->linter->allocator)};
    bool is_path = mcpl_has_separator(command);
    mcpl_file_kind kind = is_path ? program_at(run, &search, cwd, command) : MCPL_MISSING;
    bool passes =
        command.size == 0 || (is_path ? kind == MCPL_PROGRAM : is_on_path(run, &search, command));

    mcps__doc_absorb(run->report->strings, &search.path);
    if (passes)
        return;
    mcpl_report_reaction(run, &rules[MISSING_COMMAND], setting, on_missing(run, setting), "%s",
                         !is_path               ? "names a program that is not found on `PATH`"
                         : kind == MCPL_MISSING ? "names a file that does not exist"
                                                : "names a file that is not executable");
    mcpl_hint(run, kind == MCPL_FILE && !mcpl_is_on_windows()
                       ? "make it executable with `chmod +x`"
                       : "install the program, or write its full path");
}

static void check_path(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_field field = mcpl_field_of(setting);
    bool is_client_file = field == MCPS_FIELD_CLIENT_CERT || field == MCPS_FIELD_CLIENT_KEY;
    mcps_str path =
        is_client_file ? mcpu_trim(mcps_text(setting->value)) : mcps_text(setting->value);

    if (!mcps__is_string(setting->value) || mcpl_is_unresolved(run, setting) || path.size == 0)
        return;

    mcpl_file_kind kind = kind_at(run, mcps_cstr(""), path, is_client_file);
    if (kind == MCPL_DIRECTORY ? !is_client_file : kind != MCPL_MISSING && field != MCPS_FIELD_CWD)
        return;
    mcpl_report_reaction(run, &rules[MISSING_PATH], setting, on_missing(run, setting),
                         "names a %s that does not exist",
                         field == MCPS_FIELD_CWD ? "directory" : "file");
    mcpl_hint(run, "correct the path; a relative one starts where %s is started", run->client);
}

static void check_known(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_field field = setting->spec->field;
    bool meaning;

    if (run->linter->env.mode != MCPL_ENV_CHECK || !mcps_server_is_enabled(run->server) ||
        mcpl_is_unresolved(run, setting) || (setting->spec->flags & MCPS__KEY_IGNORED))
        return;
    if (field == MCPS_FIELD_BEARER_VARIABLE && mcps__is_string(setting->value))
        mcpl_check_is_set(run, setting, mcps_text(setting->value));
    if (field == MCPS_FIELD_COMMAND && (setting->spec->flags & MCPS__KEY_WITH_ARGS))
        setting = run->server->fields[field];
    /* Where an editor starts a relative path is not known here. */
    if (!setting ||
        (!run->dialect->launch.has_no_project &&
         (mcpl_is_unresolved(run, setting) ||
          (!mcpl_root_size(mcps_text(setting->value)) &&
           (field != MCPS_FIELD_COMMAND || mcpl_has_separator(mcps_text(setting->value)))))))
        return;
    if (field == MCPS_FIELD_COMMAND && mcps__is_string(setting->value))
        check_command(run, setting);
    if (field == MCPS_FIELD_CWD || field == MCPS_FIELD_CLIENT_CERT ||
        field == MCPS_FIELD_CLIENT_KEY ||
        (field == MCPS_FIELD_TLS_VERIFY && !mcps__read_boolish(setting->value, &meaning)))
        check_path(run, setting);
    /* The third item is a passphrase. */
    for (size_t i = 0; field == MCPS_FIELD_CLIENT_CERT && mcps__is_array(setting->value) && i < 2;
         i++) {
        mcpl_setting item = mcps__setting_at(setting, i);

        check_path(run, &item);
    }
}

static void check_file_reference(mcpl_run *run, const mcpl_setting *setting, mcps_str path)
{
    mcps_str config = mcps_cstr(run->path);

    if (kind_at(run, mcpl_folder_of(config), path, true) != MCPL_MISSING)
        return;
    mcpl_report_reaction(run, &rules[MISSING_PATH], setting, mcpl_plainly(MCPS__FILE_REFUSED),
                         "refers to a file that does not exist");
    mcpl_hint(run, "correct the path; a relative one starts in this config's folder");
}

/* For a client that pastes references into the file's text. */
static void check_any(mcpl_run *run, const mcpl_setting *setting)
{
    mcps_str rest = mcps_text(setting->written);

    if (run->linter->env.mode != MCPL_ENV_CHECK || !run->dialect->variables.are_pasted ||
        !mcps__is_string(setting->written))
        return;
    for (mcps__variable v; mcps__next_variable(run->dialect, &rest, &v);) {
        mcps_str value;

        if (v.kind == MCPS__VARIABLE_FILE) {
            check_file_reference(run, setting, v.name);
        } else if (mcps__look_up(&run->linter->env.variables, v.name, &value) &&
                   mcpu_has_any(value, "\"\n")) {
            mcpl_report_reaction(run, &rules[PASTED_VARIABLE], setting,
                                 mcpl_plainly(MCPS__FILE_REFUSED),
                                 "uses `%s`, whose value has a quote or a line break",
                                 mcpl_shown_variable(run, v.name));
            mcpl_hint(run, "put the value in a file, and refer to it with `{file:PATH}`");
        }
    }
}

const mcpl_family mcpl_machine_rules = {rules, MCPU_COUNT(rules), .check_known = check_known,
                                        .check_any = check_any};
