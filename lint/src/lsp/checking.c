/* Takes a document through the session, and restarts the session when its settings change. */
#include "lsp/context.h"

#include "engine/file_type.h"
#include "session/recognise.h"
#include "session/result.h"

static bool was_passed_over(const mcpl_report *report)
{
    for (size_t i = 0; i < mcpl_report_count(report); i++)
        if (strcmp(mcpl_report_at(report, i)->rule->id, "not-checked") == 0)
            return true;
    return false;
}

/* The command line reads all JSON that is no config as a dump. Here it must look like one.
 * The tools in the package.json of a VS Code extension are not MCP's. */
static bool is_dump(mcpl_check_job *job, const mcpl_checked *file)
{
    const char *kind = NULL;

    if (mcpu_is(mcpl_name_of(mcps_cstr(file->subject->path)), "package.json"))
        return false;
    if (mcpu_has(file->bytes, "\"inputSchema\"") || mcpu_has(file->bytes, "\"input_schema\""))
        mcpl_lsp_absorb(job->server, mcpl_recognise(&kind, file->subject->linter,
                                                    file->subject->path, file->bytes));
    return kind != NULL;
}

/* The linter claims a text that does not parse if a root key stands anywhere in it, even as a
 * service in compose.yaml. In an editor every file is broken now and then, so one that was not ours
 * a moment ago needs its path or its top keys to speak for it. */
static bool is_broken_foreign_file(const mcpl_check_job *job, const mcpl_checked *file,
                                   const mcps__dialect *dialect)
{
    const char *path = file->subject->path;

    if (!file->report->is_unread || job->document->is_published || mcps__dialect_of_path(path))
        return false;
    return (dialect->is_presumed || !mcps__is_config_path(path)) &&
           mcpl_has_only_foreign_keys(job, dialect);
}

static void find_owner(mcpl_check_job *job, const mcpl_checked *file)
{
    const mcpl_subject *subject = file->subject;
    mcpl_linter *linter = subject->linter;
    const mcps__dialect *option = linter->dialect;
    const mcps__dialect *given = option ? option : subject->settings->dialect;
    mcpl_reading reading;

    linter->dialect = given;
    mcpl_lsp_absorb(job->server, mcpl_choose_reading(&reading, linter, subject->path, file->bytes));
    linter->dialect = option;

    const mcps__dialect *dialect = reading.dialect;
    if (!dialect) {
        job->is_ours = !reading.is_config && is_dump(job, file);
        return;
    }
    if (!given && is_broken_foreign_file(job, file, dialect))
        return;
    /* The settings may have silenced the note that a file was not checked. */
    job->is_ours =
        mcpl_report_count(file->report)
            ? !was_passed_over(file->report)
            : given || !dialect->is_presumed ||
                  mcpl_mentions_root_key(mcpu_from(file->bytes, mcpl_mark_size(file->bytes)));
    /* A client's own file takes completions before it has any server. */
    if (job->is_ours ||
        (dialect->file && mcpu_ends_nocase(mcps_cstr(subject->path), dialect->file)))
        job->dialect = mcps__form_for(dialect, file->bytes);
}

static void on_problem(void *user, const mcpl_problem *problem)
{
    mcpl_check_job *job = user;

    mcpl_result_observer(job->problem).on_problem(job->problem, problem);
}

static void on_checked(void *user, const mcpl_checked *file)
{
    mcpl_check_job *job = user;
    const mcpl_report *report = file->report;

    if (file->subject)
        find_owner(job, file);
    else
        job->is_ours = true;
    if (!job->is_ours)
        return;
    /* The faults of settings may lie in a file that they extend. */
    if (mcpl_report_count(report) && strcmp(report->file, job->document->path.data) != 0) {
        const mcpl_diagnostic *fault = mcpl_report_at(report, 0);

        on_problem(job,
                   &(mcpl_problem){report->file, 0, fault->position, fault->message, fault->hint});
        return;
    }
    mcpl_result_add(job->findings, report);
    if (job->on_checked)
        job->on_checked(job, file);
}

static mcpl_result *finished(mcpl_lsp *server, mcpl_result *result)
{
    result = result ? mcpl_result_finish(result) : NULL;
    server->workspace.out_of_memory |= !result;
    return result;
}

void mcpl_lsp_check(mcpl_check_job *job)
{
    mcpl_lsp *server = job->server;
    const char *path = job->document->path.data;
    mcps_str text = mcpu_buf_text(&job->document->text);

    job->findings = mcpl_result_new(&server->workspace.allocator);
    job->problem = mcpl_result_new(&server->workspace.allocator);
    if (job->findings && job->problem && !server->refusal && !server->workspace.out_of_memory) {
        server->session.observer = (mcpl_observer){on_problem, on_checked, job};
        if (job->document->may_be_ours ||
            (!server->session.linter.dialect && mcpl_given_dialect(&server->session, path)))
            mcpl_session_visit(&server->session, path, &text);
        /* Settings tell of their faults only when they are read. */
        if (mcpl_result_failure(job->problem, NULL))
            mcpl_session_forget_settings(&server->session);
    }
    job->findings = finished(server, job->findings);
    job->problem = finished(server, job->problem);
    if (server->workspace.out_of_memory) {
        job->is_ours = false;
        job->dialect = NULL;
    }
}

void mcpl_check_job_dispose(mcpl_check_job *job)
{
    mcpl_result_free(job->findings);
    mcpl_result_free(job->problem);
}

/* The files that the options name are read when a session starts. */
static void start_again(mcpl_lsp *server)
{
    mcpl_result *problem = mcpl_result_new(&server->workspace.allocator);
    bool is_started = false;

    if (problem) {
        mcpl_session_dispose(&server->session);
        mcpl_workspace_forget(&server->workspace);
        is_started = mcpl_session_start(&server->session, server->arguments,
                                        mcpl_workspace_files(&server->workspace),
                                        mcpl_result_observer(problem));
    }
    mcpl_result_free(server->refusal);
    server->refusal = is_started ? NULL : finished(server, problem);
    if (is_started)
        mcpl_result_free(problem);
}

void mcpl_lsp_refresh(mcpl_lsp *server, mcpl_document *changed)
{
    mcpl_workspace *workspace = &server->workspace;

    if (workspace->out_of_memory)
        return;
    if (mcpl_workspace_has_changed(workspace)) {
        start_again(server);
        for (size_t i = 0; mcpl_document_at(workspace, i); i++)
            mcpl_lsp_publish(server, mcpl_document_at(workspace, i));
    } else if (changed) {
        mcpl_lsp_publish(server, changed);
    }
}
