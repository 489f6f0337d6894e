/* Takes a path to its files, and each file through its settings to its findings. */
#include "session/session.h"

#include "engine/file_type.h"
#include "session/walk.h"

#include <errno.h>

static bool tell_unreadable(mcpl_session *session, const char *path, int os_error)
{
    session->observer.on_problem(session->observer.user, &(mcpl_problem){path, os_error});
    return false;
}

bool mcpl_session_read(mcpl_session *session, mcpu_buf *out, const char *path, size_t limit)
{
    int os_error = mcpl_files_read(&session->linter.env.files, out, path, limit);

    return !os_error || tell_unreadable(session, path, os_error);
}

bool mcpl_session_note(mcpl_session *session, mcps_status status, const char *path,
                       const mcps_error *error)
{
    if (status == MCPS_OK)
        return true;
    if (status == MCPS_ERR_NOMEM || !error)
        return tell_unreadable(session, path, ENOMEM);
    session->observer.on_problem(
        session->observer.user,
        &(mcpl_problem){path, 0, error->position, error->message, error->hint});
    return false;
}

/* NULL if they cannot be read or are faulty. Their faults are findings only if `is_asked_for`, and
 * otherwise problems of the file that stands under them. */
static mcpl_settings *read_settings(mcpl_session *session, const char *path,
                                    const mcps_str *content, bool is_asked_for)
{
    const mcpl_observer *observer = &session->observer;
    mcpl_settings *settings = NULL;
    mcpl_report faults = {0};
    mcpu_buf bytes = {0};
    bool is_read = (content || mcpl_session_read(session, &bytes, path, MCPS_MAX_CONFIG_BYTES)) &&
                   mcpl_session_note(session,
                                     mcpl_read_settings(&settings, &faults, &session->linter, path,
                                                        content ? *content : mcpu_buf_text(&bytes)),
                                     path, NULL);

    if (is_read && is_asked_for)
        observer->on_checked(observer->user,
                             &(mcpl_checked){&faults, .has_sound_settings = settings != NULL});
    for (size_t i = 0; is_read && !is_asked_for && i < mcpl_report_count(&faults); i++) {
        const mcpl_diagnostic *fault = mcpl_report_at(&faults, i);

        observer->on_problem(
            observer->user, &(mcpl_problem){path, 0, fault->position, fault->message, fault->hint});
    }
    mcpl_report_dispose(&faults);
    mcpu_buf_dispose(&bytes);
    return settings;
}

static mcpl_settings *load_settings(void *session, const char *path)
{
    return read_settings(session, path, NULL, false);
}

/* False if the settings are faulty; the result is then that of no settings. */
static bool find_file_settings(mcpl_session *session, mcpl_file_settings *out, const char *path)
{
    mcpu_buf nearest = {0};
    mcpu_buf within = {0};
    const mcpl_settings *settings = NULL;
    bool has_settings = mcpl_find_settings(&nearest, &within, &session->linter.env.files, path);

    if (has_settings)
        mcpu_buf_fail(&within, mcpl_cached_settings(&settings, &session->settings, nearest.data,
                                                    load_settings, session));
    mcpu_buf_fail(&within, mcpl_file_settings_init(out, settings, mcpu_buf_text(&within), NULL));
    mcpu_buf_dispose(&nearest);
    return mcpl_session_note(session, mcpu_buf_finish(&within), path, NULL) &&
           (settings || !has_settings);
}

/* Targets in the options beat those in the settings, which differ by file. */
static void choose_targets(mcpl_session *session, const mcps_value *targets)
{
    mcpl_dump_linter *dumps = session->linter.dumps;

    if (mcpu_value(session->arguments, "--target"))
        return;
    dumps->target_count = 0;
    for (size_t i = 0; i < mcpl_item_count(targets); i++)
        mcpl_add_targets(dumps, mcps_text(mcpl_item_at(targets, i)));
}

static void move_tally(mcpl_dump_linter *totals, mcpl_tally *tally)
{
    if (tally->tools)
        mcpl_add_targets(totals, mcps_cstr(tally->target->name));
    for (mcpl_tally *sum = totals->tallies; sum < totals->tallies + totals->target_count; sum++) {
        if (sum->target == tally->target) {
            sum->tools += tally->tools;
            sum->fit += tally->fit;
            sum->fit_after_normalize += tally->fit_after_normalize;
        }
    }
    *tally = (mcpl_tally){tally->target};
}

static bool has_nothing_checked(const mcpl_report *report)
{
    return mcpl_report_count(report) == 1 && !report->source &&
           strcmp(mcpl_report_at(report, 0)->rule->id, "not-checked") == 0;
}

/* False for a file that a walk has come upon, and that is none of ours. */
static bool check_bytes(mcpl_session *session, bool is_in_walk, mcpl_checked file)
{
    mcpl_dump_linter *dumps = session->linter.dumps;
    mcpl_report report;

    choose_targets(session, file.subject->settings->targets);

    mcps_status status = mcpl_review(&report, file.subject, file.bytes, NULL);
    for (size_t i = 0; i < dumps->target_count; i++)
        move_tally(&session->totals, &dumps->tallies[i]);
    file.report = &report;

    bool counts = !is_in_walk || status != MCPS_OK || !has_nothing_checked(&report);
    if (mcpl_session_note(session, status, file.subject->path, NULL) && counts)
        session->observer.on_checked(session->observer.user, &file);
    mcpl_report_dispose(&report);
    return counts;
}

typedef struct visitor {
    mcpl_session *session;
    const mcps_str *content;
    mcpl_file_counts counts;
} visitor;

static bool is_settings_file(const char *path)
{
    return mcpu_is(mcps__base_name(mcps_cstr(path)), MCPL_SETTINGS_NAME);
}

/* `os_error` is that of a directory which cannot be listed, and counts unless it is excluded. */
static void visit(void *user, const char *path, int os_error)
{
    visitor *v = user;
    mcpu_buf bytes = {0};
    mcpl_file_settings applied;

    if (is_settings_file(path) && !os_error) {
        mcpl_settings_free(read_settings(v->session, path, NULL, true));
        return;
    }

    bool has_sound_settings = find_file_settings(v->session, &applied, path);
    if (applied.is_excluded) {
        v->counts.excluded += !os_error;
    } else if (os_error) {
        tell_unreadable(v->session, path, os_error);
    } else if (v->content || mcpl_session_read(v->session, &bytes, path, mcpl_size_limit(path))) {
        v->counts.checked += check_bytes(
            v->session, v->counts.is_directory,
            (mcpl_checked){NULL, &(mcpl_subject){&v->session->linter, &applied, path},
                           v->content ? *v->content : mcpu_buf_text(&bytes), has_sound_settings});
    }
    mcpl_file_settings_dispose(&applied);
    mcpu_buf_dispose(&bytes);
}

mcpl_file_counts mcpl_session_visit(mcpl_session *session, const char *path,
                                    const mcps_str *content)
{
    const mcpl_files *files = &session->linter.env.files;
    mcps_str whole = mcps_cstr(path);
    visitor v = {session, content};

    v.counts.is_directory =
        !content && !mcpu_is(whole, "-") && mcpl_files_kind(files, path) == MCPL_DIRECTORY;
    if (v.counts.is_directory)
        mcpl_walk(files, &session->ignored, path, visit, &v);
    else if (is_settings_file(path))
        mcpl_settings_free(read_settings(session, path, content, true));
    else
        visit(&v, path, 0);
    return v.counts;
}
