#include "project.h"

#include "settings_find.h"
#include "system.h"

typedef struct settings_file {
    mcps__buf path;
    mcps_doc *doc; /* NULL if it is faulty */
} settings_file;

cli_project cli_project_make(cli *c, mcpl_linter *linter)
{
    cli_project project = {c, linter, mcps__buf_make(NULL), mcps__buf_make(NULL)};

    mcpl_put_real_directory(&project.here, ".");
    return project;
}

void cli_project_dispose(cli_project *project)
{
    for (size_t i = 0; i < MCPS__LENGTH(&project->settings, settings_file); i++) {
        settings_file *file = &MCPS__ITEMS(&project->settings, settings_file)[i];

        mcps__buf_dispose(&file->path);
        mcps_doc_release(file->doc);
    }
    mcps__buf_dispose(&project->settings);
    mcps__buf_dispose(&project->here);
}

mcps_str cli_short_path(const cli_project *project, const char *path)
{
    mcps_str name = mcps_cstr(path);
    mcps_str here = mcps__buf_text(&project->here);

    if (here.size && mcps__same(mcps__slice(name, 0, here.size), here))
        name = mcps__from(name, here.size + mcps__span(mcps__from(name, here.size), "/"));
    while (mcps__starts(name, "./"))
        name = mcps__from(name, 1 + mcps__span(mcps__from(name, 1), "/"));
    return name;
}

static mcps_doc *read_settings(cli_project *project, const char *path)
{
    mcps__buf bytes = mcps__buf_make(NULL);
    mcpl_report faults = {0};
    mcps_doc *doc = NULL;

    if (cli_read(project->c, &bytes, path, MCPS_MAX_CONFIG_BYTES) &&
        mcpl_read_settings(&doc, &faults, project->linter, path, mcps__buf_text(&bytes)) != MCPS_OK)
        cli_say_failure(project->c, CLI_CANNOT_RUN, path, MCPS_ERR_NOMEM, NULL);
    for (size_t i = 0; i < mcpl_report_count(&faults); i++) {
        const mcpl_diagnostic *fault = mcpl_report_at(&faults, i);

        cli_say(project->c, CLI_CANNOT_RUN, "%s:%zu:%zu: error: %s (%s)", path,
                fault->position.line, fault->position.column, fault->message, fault->hint);
    }
    mcpl_report_dispose(&faults);
    mcps__buf_dispose(&bytes);
    return doc;
}

/* NULL if the file is faulty. */
static const mcps_doc *settings_at(cli_project *project, const char *path)
{
    settings_file file = {mcps__buf_make(NULL), NULL};

    /* A walk asks for the latest ones most. */
    for (size_t i = MCPS__LENGTH(&project->settings, settings_file); i > 0; i--) {
        const settings_file *known = &MCPS__ITEMS(&project->settings, settings_file)[i - 1];

        if (mcps__is(mcps__buf_text(&known->path), path))
            return known->doc;
    }
    if (!mcps__buf_reserve(&project->settings, sizeof file)) {
        cli_say_failure(project->c, CLI_CANNOT_RUN, path, MCPS_ERR_NOMEM, NULL);
        return NULL;
    }
    mcps__puts(&file.path, path);
    file.doc = read_settings(project, cli_short_path(project, path).data);
    MCPS__PUSH(&project->settings, settings_file, file);
    return file.doc;
}

bool cli_find_policy(cli_project *project, mcpl_policy *out, const char *path)
{
    mcps__buf nearest = mcps__buf_make(NULL);
    mcps__buf within = mcps__buf_make(NULL);
    bool has_settings = mcpl_find_settings(&nearest, &within, path);
    const mcps_doc *settings = has_settings ? settings_at(project, nearest.data) : NULL;
    bool has_memory = mcpl_policy_init(out, settings, mcps__buf_text(&within), NULL) == MCPS_OK &&
                      within.status == MCPS_OK;

    if (!has_memory)
        cli_say_failure(project->c, CLI_CANNOT_RUN, path, MCPS_ERR_NOMEM, NULL);
    mcps__buf_dispose(&within);
    mcps__buf_dispose(&nearest);
    return has_memory && (settings || !has_settings);
}
