/* Reads a file, and walks its servers past every family of rules. */
#include "lint.h"

#include "base/regex.h"
#include "dump/dump_lint.h"
#include "mask.h"
#include "read/text.h"
#include "read/yaml_read.h"
#include "recognise.h"
#include "rules/rules.h"

/* No client reads a value this far below an entry. */
enum { DEEPEST_SETTING = 8 };

static const mcpl_family *const families[] = {
    &mcpl_file_rules,     &mcpl_layout_rules, &mcpl_key_rules,    &mcpl_value_rules,
    &mcpl_command_rules,  &mcpl_url_rules,    &mcpl_http_rules,   &mcpl_filter_rules,
    &mcpl_variable_rules, &mcpl_text_rules,   &mcpl_secret_rules, &mcpl_machine_rules,
};

const mcpl_rule *mcpl_rule_at(size_t index)
{
    for (size_t i = 0; i < MCPS__COUNT(families); index -= families[i++]->count)
        if (index < families[i]->count)
            return &families[i]->rules[index];
    return mcpl_dump_rule_at(index);
}

const char *mcpl_severity_name(mcpl_severity severity)
{
    return severity == MCPL_ERROR ? "error" : severity == MCPL_WARNING ? "warning" : "note";
}

void mcpl_linter_init(mcpl_linter *linter, mcpl_env_mode mode, const mcps_allocator *allocator)
{
    *linter = (mcpl_linter){.allocator = mcps__allocator(allocator)};
    mcpl_environment_init(&linter->env, mode, allocator);
}

void mcpl_linter_dispose(mcpl_linter *linter)
{
    mcpl_environment_dispose(&linter->env);
    mcpl_dump_linter_free(linter->dumps);
    for (size_t i = 0; i < MCPS__COUNT(linter->patterns); i++)
        mcps__regex_free(linter->patterns[i]);
}

static void walk(mcpl_run *run, const mcpl_setting *parent, bool is_read, size_t depth)
{
    for (size_t i = 0; depth < DEEPEST_SETTING && i < mcps_count(parent->written); i++) {
        mcpl_setting setting = mcps__setting_at(parent, i);
        bool reads = is_read && setting.spec && !(setting.spec->flags & run->ignored_keys);

        for (size_t f = 0; f < MCPS__COUNT(families); f++) {
            if (reads && families[f]->check_known)
                families[f]->check_known(run, &setting);
            if (families[f]->check_any)
                families[f]->check_any(run, &setting);
        }
        walk(run, &setting, reads, depth + 1);
    }
}

/* An empty `url` beside a command is one mistake, so the rest is judged as the author meant it. */
static unsigned ignored_keys_of(const mcps_server *server)
{
    bool has_command = server->fields[MCPS_FIELD_COMMAND] != NULL;

    if (mcps__is_truthy(mcps_server_get(server, MCPS_FIELD_URL)))
        return MCPS__KEY_STDIO_ONLY;
    return has_command ? MCPS__KEY_HTTP_ONLY : 0;
}

static void check_config(mcpl_run *run)
{
    for (size_t f = 0; f < MCPS__COUNT(families); f++)
        if (families[f]->check_config)
            families[f]->check_config(run);
    for (size_t i = 0; (run->server = mcps_config_server(run->config, i)) != NULL; i++) {
        if (mcpl_is_misplaced_entry(run, &run->server->entry))
            continue;
        run->ignored_keys = ignored_keys_of(run->server);
        for (size_t f = 0; f < MCPS__COUNT(families); f++)
            if (families[f]->check_server)
                families[f]->check_server(run, &run->server->entry);
        walk(run, &run->server->entry, true, 0);
    }
}

static mcps_status build_model(mcpl_run *run, mcps_error *error)
{
    mcpl_environment *env = &run->linter->env;
    mcps_status status = MCPS_OK;

    if (mcps_get(run->doc->root, mcps__hermes.root_key) && mcps__has(run->doc->text, "${"))
        status = mcpl_environment_enter(env, run->path, error);
    if (status == MCPS_ERR_NOMEM)
        return status;
    if (status != MCPS_OK)
        mcpl_report_unreadable_env(run, error);
    return mcps__config_new(&run->config, run->doc, &mcps__hermes, &env->variables, error);
}

static mcps_status lint_config(mcpl_run *run, mcps_str bytes)
{
    mcps_error error;
    mcps_status status = mcps__open_text(&run->doc, bytes, MCPS_READ_BORROW | MCPS__READ_LATIN1,
                                         MCPS_MAX_CONFIG_BYTES, &run->linter->allocator, &error);

    if (status != MCPS_OK) {
        mcpl_report_read_failure(run, status, &error);
        return status;
    }
    status = mcps__parse_yaml(run->doc, &run->doc->root, &error);

    const char *owner = mcpl_dialect_of(run->path, bytes, &run->linter->allocator) == &mcps__hermes
                            ? mcpl_other_owner(run->doc->text)
                            : "another client";
    if (owner || (status != MCPS_OK && !mcpl_mentions_root_key(run->doc->text))) {
        mcpl_report_not_checked(run, owner);
        return status;
    }
    if (status == MCPS_OK)
        status = build_model(run, &error);
    if (status == MCPS_OK)
        check_config(run);
    else
        mcpl_report_read_failure(run, status, &error);
    if (!mcps_get(run->doc->root, mcps__hermes.root_key) && mcpl_report_count(run->report) == 0) {
        mcpl_report_not_checked(run, NULL);
        return status;
    }
    mcpl_check_encoding(run);
    if (mcpl_report_count(run->report)) {
        run->report->source = mcps_doc_retain(run->doc);
        run->report->mask = mcpl_mask(run);
    }
    return status;
}

mcps_status mcpl_lint(mcpl_report *out, mcpl_linter *linter, const char *path, mcps_str bytes)
{
    mcpl_run run = {linter, out, path, .scratch = mcps__buf_make(&linter->allocator)};

    *out = (mcpl_report){mcps__doc_new(&linter->allocator), "",
                         .diagnostics = mcps__buf_make(&linter->allocator)};
    if (!out->strings)
        return MCPS_ERR_NOMEM;
    out->file = mcps__copy(out->strings, mcps_cstr(path)).data;
    if (mcpl_is_config(path, bytes, &linter->allocator))
        run.client = mcps__hermes.client;

    mcps_status status = run.client ? lint_config(&run, bytes) : mcpl_lint_dump(&run, bytes);
    mcpl_settle(&run, run.doc ? run.doc->text : mcps_cstr(""));
    mcps_config_free(run.config);
    mcps_doc_release(run.doc);
    mcps__doc_absorb(out->strings, &run.scratch);
    if (status == MCPS_ERR_NOMEM || out->strings->out_of_memory ||
        out->diagnostics.status != MCPS_OK)
        return MCPS_ERR_NOMEM;
    return MCPS_OK;
}

void mcpl_report_dispose(mcpl_report *report)
{
    mcps__buf_dispose(&report->diagnostics);
    mcps_doc_release(report->source);
    mcps_doc_release(report->strings);
    report->source = report->strings = NULL;
}
