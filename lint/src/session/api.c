/* The public functions that open a session and work with it. */
#include "session/result.h"

#include "convert/file.h"
#include "fix/fix.h"
#include "session/recognise.h"

#include <errno.h>
#include <stdlib.h>

/* A host's session owns its options. */
typedef struct owner {
    mcpl_session session;
    mcpu_arguments arguments;
    mcps_doc *words;
    bool out_of_memory;
    bool has_untold_problem;
} owner;

static const mcpu_command check = {"", .groups = {{NULL, mcpl_dialect_options},
                                                  {NULL, mcpl_variable_options},
                                                  {NULL, mcpl_machine_options},
                                                  {NULL, mcpl_target_options},
                                                  {NULL, mcpl_settings_options},
                                                  {NULL, mcpl_baseline_options}}};
static const mcpu_command *const commands[] = {&check, NULL};
static const mcpu_program program = {.commands = commands};

/* NULL without memory. */
static const char **copy_words(mcps_doc *arena, const char *const *words)
{
    size_t count = 0;

    while (words && words[count])
        count++;

    const char **copy = arena ? mcps__alloc(arena, (count + 1) * sizeof *copy) : NULL;
    for (size_t i = 0; copy && i <= count; i++)
        copy[i] = i < count ? mcps__copy(arena, mcps_cstr(words[i])).data : NULL;
    return copy && !arena->out_of_memory ? copy : NULL;
}

static bool start(owner *self, const char **words, mcpl_files files, mcpl_observer observer)
{
    if (mcpu_parse(&self->arguments, &program, words) == MCPU_RUN_COMMAND)
        return mcpl_session_start(&self->session, &self->arguments, files, observer);
    observer.on_problem(observer.user,
                        &(mcpl_problem){.message = mcpu_buf_cstr(&self->arguments.text)});
    return false;
}

mcpl_session *mcpl_session_open(const char *const *options, mcpl_read_fn read, void *user,
                                mcpl_result **failure)
{
    mcpl_result *result = mcpl_result_new(NULL);
    owner *self = calloc(1, sizeof *self);
    const char **words = self ? copy_words(self->words = mcps__doc_new(NULL), options) : NULL;
    bool is_open = result && words &&
                   start(self, words, (mcpl_files){read, user, &self->out_of_memory},
                         mcpl_result_observer(result));
    bool has_failure = result && words && !is_open && failure;

    if (failure)
        *failure = has_failure ? mcpl_result_finish(result) : NULL;
    if (!has_failure)
        mcpl_result_free(result);
    if (!is_open)
        mcpl_session_close((mcpl_session *)self);
    return is_open ? &self->session : NULL;
}

void mcpl_session_close(mcpl_session *session)
{
    owner *self = (owner *)session;

    if (!self)
        return;
    mcpl_session_dispose(session);
    mcpu_arguments_dispose(&self->arguments);
    mcps_doc_release(self->words);
    free(self);
}

/* A result that hears what the session observes from now on. NULL without memory. */
static mcpl_result *begin(mcpl_session *session)
{
    mcpl_result *result = mcpl_result_new(&session->linter.allocator);

    session->observer = mcpl_result_observer(result);
    return result;
}

static void visit(mcpl_session *session, const mcpl_result *result, const char *path,
                  const mcps_str *content)
{
    owner *self = (owner *)session;

    self->out_of_memory = false;
    mcpl_session_visit(session, path, content);
    if (self->out_of_memory)
        mcpl_session_note(session, MCPS_ERR_NOMEM, path, NULL);
    /* Settings tell of their faults only when they are read, and the next check must hear too. */
    if (mcpl_result_failure(result, NULL))
        mcpl_session_forget_settings(session);
}

mcpl_result *mcpl_session_check(mcpl_session *session, const char *path, const mcps_str *content)
{
    mcpl_result *result = begin(session);

    if (!result)
        return NULL;
    visit(session, result, path, content);
    return mcpl_result_finish(result);
}

static void fix_checked(void *result, const mcpl_checked *file)
{
    mcpl_fixed fixed = {0};
    bool is_fixable = file->subject && file->has_sound_settings;

    if (is_fixable && mcpl_fix(&fixed, file->subject, file->report) != MCPS_OK) {
        mcpl_result_observer(result).on_problem(result,
                                                &(mcpl_problem){file->subject->path, ENOMEM});
    } else if (fixed.findings.size) {
        mcpl_result_set_output(result, mcpu_buf_text(&fixed.bytes));
        mcpl_result_add(result, &fixed.report);
    } else {
        mcpl_result_add(result, file->report);
    }
    mcpl_fixed_dispose(&fixed);
}

mcpl_result *mcpl_session_fix(mcpl_session *session, const char *path, mcps_str content)
{
    mcpl_result *result = begin(session);

    if (!result)
        return NULL;
    mcpl_result_set_output(result, content);
    session->observer.on_checked = fix_checked;
    visit(session, result, path, &content);
    return mcpl_result_finish(result);
}

/* NULL unless configs are written for it. */
static const mcps__dialect *client_named(const char *name)
{
    const mcps__dialect *dialect = mcps__dialect_named(name);
    size_t i = 0;

    while (mcps__dialect_at(i) && mcps__dialect_at(i) != dialect)
        i++;
    return mcps__dialect_at(i);
}

static void convert(mcpl_session *session, mcpl_result *result, const char *path, mcps_str content,
                    const mcps__dialect *to)
{
    const mcps_allocator *allocator = &session->linter.allocator;
    mcpu_buf text = mcpu_buf_make(allocator);
    mcpl_report losses;
    mcps_error error;
    mcps_status status = mcpl_convert_file(
        &text, &losses, &(mcpl_conversion){path, content, session->linter.dialect, to, allocator},
        &error);

    if (mcpl_session_note(session, text.status ? MCPS_ERR_NOMEM : status, path, &error)) {
        mcpl_result_set_output(result, mcpu_buf_text(&text));
        mcpl_result_add(result, &losses);
    }
    mcpl_report_dispose(&losses);
    mcpu_buf_dispose(&text);
}

mcpl_result *mcpl_session_convert(mcpl_session *session, const char *path, mcps_str content,
                                  const char *to)
{
    mcpl_result *result = begin(session);
    const mcps__dialect *client = client_named(to);

    if (!result)
        return NULL;
    if (client)
        convert(session, result, path, content, client);
    else
        session->observer.on_problem(
            result, &(mcpl_problem){to, .message = "is no client that configs are written for"});
    return mcpl_result_finish(result);
}

static void note_problem(void *user, const mcpl_problem *problem)
{
    owner *self = user;

    self->has_untold_problem = true;
    self->out_of_memory |= problem->os_error == ENOMEM;
}

mcps_status mcpl_session_recognise(const char **kind, mcpl_session *session, const char *path,
                                   mcps_str content)
{
    owner *self = (owner *)session;

    self->out_of_memory = self->has_untold_problem = false;

    const mcps__dialect *option = session->linter.dialect;
    session->observer = (mcpl_observer){note_problem, .user = self};
    session->linter.dialect = mcpl_given_dialect(session, path);

    mcps_status status = mcpl_recognise(kind, &session->linter, path, content);
    session->linter.dialect = option;
    /* Faulty settings are for the next check to tell of. */
    if (self->has_untold_problem)
        mcpl_session_forget_settings(session);
    if (status == MCPS_OK && !self->out_of_memory)
        return MCPS_OK;
    *kind = NULL;
    return MCPS_ERR_NOMEM;
}

const char *mcpl_dialect_title(const char *dialect)
{
    const mcps__dialect *table = mcps__dialect_named(dialect);

    return table ? table->client : NULL;
}

const char *mcpl_dialect_path(const char *dialect)
{
    const mcps__dialect *table = mcps__dialect_named(dialect);

    return table ? table->file : NULL;
}

mcpl_result *mcpl_check(const char *path, const mcps_str *content, const char *const *options)
{
    mcpl_result *result;
    mcpl_session *session = mcpl_session_open(options, NULL, NULL, &result);

    if (session)
        result = mcpl_session_check(session, path, content);
    mcpl_session_close(session);
    return result;
}
