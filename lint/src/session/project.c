#include "session/project.h"

#include "session/session.h"
#include "settings/find.h"

#include <stdlib.h>

static void tell_faults(mcpl_session *session, const mcpl_report *faults)
{
    for (size_t i = 0; i < mcpl_report_count(faults); i++) {
        const mcpl_diagnostic *fault = mcpl_report_at(faults, i);

        session->observer.on_problem(
            session->observer.user,
            &(mcpl_problem){faults->file, 0, fault->position, fault->message, fault->hint});
    }
}

/* False if it cannot be read. The report is to be disposed of either way. */
static bool read_settings(mcpl_settings **out, mcpl_report *faults, mcpl_session *session,
                          const char *path, const mcps_str *content)
{
    mcpu_buf bytes = {0};
    bool is_read = (content || mcpl_session_read(session, &bytes, path, MCPS_MAX_CONFIG_BYTES)) &&
                   mcpl_session_note(session,
                                     mcpl_load_settings(out, faults, &session->linter, path,
                                                        content ? *content : mcpu_buf_text(&bytes)),
                                     path, NULL);

    mcpu_buf_dispose(&bytes);
    return is_read;
}

void mcpl_check_settings(mcpl_session *session, const char *path, const mcps_str *content)
{
    mcpl_settings *settings = NULL;
    mcpl_report faults = {0};

    if (read_settings(&settings, &faults, session, path, content))
        session->observer.on_checked(session->observer.user,
                                     &(mcpl_checked){&faults, .has_sound_settings = settings});
    mcpl_report_dispose(&faults);
    mcpl_settings_free(settings);
}

static void *load_settings(mcpl_session *session, const char *path)
{
    mcpl_settings *settings = NULL;
    mcpl_report faults = {0};

    if (read_settings(&settings, &faults, session, path, NULL))
        tell_faults(session, &faults);
    mcpl_report_dispose(&faults);
    return settings;
}

static void free_baseline(mcpl_baseline *baseline)
{
    if (baseline)
        mcpl_baseline_dispose(baseline);
    free(baseline);
}

static void *load_baseline(mcpl_session *session, const char *path)
{
    mcpl_baseline *baseline = calloc(1, sizeof *baseline);
    mcpu_buf bytes = {0};
    mcps_error error;
    bool is_read = mcpl_session_note(session, baseline ? MCPS_OK : MCPS_ERR_NOMEM, path, NULL) &&
                   mcpl_session_read(session, &bytes, path, MCPS_MAX_DUMP_BYTES) &&
                   mcpl_session_note(
                       session, mcpl_baseline_read(baseline, mcpu_buf_text(&bytes), NULL, &error),
                       path, &error);

    mcpu_buf_dispose(&bytes);
    if (is_read)
        return baseline;
    free_baseline(baseline);
    return NULL;
}

/* Calls `load` the first time that a file is asked for. Zeroed without memory. */
static mcpl_project_file find_loaded(mcpl_session *session, mcpl_project_files *files,
                                     const char *path, void *(*load)(mcpl_session *, const char *))
{
    size_t place = mcps__trie_get(&files->places, mcps_cstr(path));
    mcpu_buf absolute = {0};

    if (place != MCPU_NOT_FOUND)
        return MCPU_ITEMS(&files->loaded, mcpl_project_file)[place];
    mcpl_files_put_absolute(&session->linter.env.files, &absolute, mcps_cstr(path));

    mcpl_project_file file = {mcpu_buf_take(&absolute)};
    if (!file.path || !mcpu_buf_reserve(&files->loaded, sizeof file) ||
        !mcps__trie_set(&files->places, mcps_cstr(path), MCPU_LENGTH(&files->loaded, file))) {
        free(file.path);
        mcpl_session_note(session, MCPS_ERR_NOMEM, path, NULL);
        return (mcpl_project_file){0};
    }
    file.content = load(session, path);
    MCPU_PUSH(&files->loaded, mcpl_project_file, file);
    return file;
}

static void forget(mcpl_project_files *files, bool are_settings)
{
    for (size_t i = 0; i < MCPU_LENGTH(&files->loaded, mcpl_project_file); i++) {
        mcpl_project_file file = MCPU_ITEMS(&files->loaded, mcpl_project_file)[i];

        if (are_settings)
            mcpl_settings_free(file.content);
        else
            free_baseline(file.content);
        free(file.path);
    }
    mcpu_buf_dispose(&files->loaded);
    mcps__trie_dispose(&files->places);
}

void mcpl_session_forget_settings(mcpl_session *session)
{
    forget(&session->settings, true);
    forget(&session->baselines, false);
    mcpl_usage_dispose(&session->usage);
}

/* Settings that are named may lie anywhere. For a file that is not under them, their globs start
 * from the working directory. */
static void put_within_named(mcpl_project_place *place, const mcpl_files *files)
{
    mcps_str file = mcpu_buf_text(&place->absolute);
    mcps_str folder = mcpl_folder_of(mcps_cstr(place->settings_path));
    mcpu_buf here = {0};

    if (!mcpu_same(mcpu_slice(file, 0, folder.size), folder)) {
        mcpl_files_put_real_directory(files, &here, ".");
        folder = mcpu_buf_text(&here);
    }
    mcpl_put_relative(&place->within, folder, file);
    mcpu_buf_fail(&place->within, mcpu_buf_finish(&here));
}

bool mcpl_find_project_place(mcpl_project_place *out, mcpl_session *session, const char *path)
{
    const mcpl_files *files = &session->linter.env.files;
    const char *named = mcpu_value(session->arguments, "--settings");
    mcpl_project_file file = {0};
    mcpu_buf nearest = {0};

    *out = (mcpl_project_place){0};
    /* A linked config takes the settings of where the link stands. */
    mcpl_files_put_absolute(files, &out->absolute, mcps_cstr(path));

    size_t folder_size =
        named ? 0 : mcpl_find_settings(&nearest, files, mcpu_buf_text(&out->absolute));
    bool has_settings = named || folder_size;
    if (has_settings)
        file =
            find_loaded(session, &session->settings, named ? named : nearest.data, load_settings);
    out->settings_path = file.path;
    out->settings = file.content;
    if (named)
        put_within_named(out, files);
    else
        mcpu_put(&out->within, mcpu_from(mcpu_buf_text(&out->absolute), folder_size));
    mcpu_buf_fail(&out->within, out->absolute.status);
    mcpu_buf_fail(&out->within, mcpu_buf_finish(&nearest));
    return mcpl_session_note(session, out->within.status, path, NULL) &&
           (out->settings || !has_settings);
}

void mcpl_project_place_dispose(mcpl_project_place *place)
{
    mcpu_buf_dispose(&place->absolute);
    mcpu_buf_dispose(&place->within);
}

/* Empty if there is none. */
static void put_baseline_path(mcpu_buf *out, const mcpl_session *session,
                              const mcpl_project_place *place)
{
    const mcps_value *in_settings = mcpl_setting_named(place->settings, "baseline");
    mcpu_buf joined = {0};

    if (mcpu_value(session->arguments, "--baseline")) {
        mcpu_puts(out, mcpu_value(session->arguments, "--baseline"));
    } else if (in_settings) {
        mcpl_put_joined(&joined, mcpl_folder_of(mcps_cstr(place->settings_path)),
                        mcps_text(in_settings));
        /* So that settings in several folders share one reading of it. */
        mcpl_files_put_absolute(&session->linter.env.files, out, mcpu_buf_text(&joined));
        mcpu_buf_fail(out, mcpu_buf_finish(&joined));
    }
}

bool mcpl_find_accepted(mcpl_file_settings *applied, mcpl_session *session,
                        const mcpl_project_place *place)
{
    mcpu_buf path = {0};
    mcpu_buf name = {0};
    mcpl_project_file file = {0};

    if (!session->records_baseline)
        put_baseline_path(&path, session, place);

    bool is_wanted = path.size > 0;
    if (is_wanted && path.status == MCPS_OK)
        file = find_loaded(session, &session->baselines, path.data, load_baseline);
    if (file.content) {
        mcpl_put_relative(&name, mcpl_folder_of(mcps_cstr(file.path)),
                          mcpu_buf_text(&place->absolute));
        applied->accepted = mcpl_baseline_of_file(file.content, mcpu_buf_text(&name));
    }
    session->linter.hashes_values = session->records_baseline || applied->accepted.count > 0;
    mcpu_buf_fail(&name, mcpu_buf_finish(&path));
    return mcpl_session_note(session, mcpu_buf_finish(&name), place->absolute.data, NULL) &&
           (file.content || !is_wanted);
}

bool mcpl_load_named_files(mcpl_session *session)
{
    const char *settings = mcpu_value(session->arguments, "--settings");
    const char *baseline = mcpu_value(session->arguments, "--baseline");

    return (!settings ||
            find_loaded(session, &session->settings, settings, load_settings).content) &&
           (!baseline ||
            find_loaded(session, &session->baselines, baseline, load_baseline).content);
}

const mcps__dialect *mcpl_given_dialect(mcpl_session *session, const char *path)
{
    const mcps__dialect *dialect = session->linter.dialect;
    mcpl_project_place place = {0};
    mcpu_buf scratch = {0};

    if (!dialect && mcpl_find_project_place(&place, session, path))
        dialect = mcpl_settings_dialect(place.settings, mcpu_buf_text(&place.within), &scratch);
    mcpl_session_note(session, mcpu_buf_finish(&scratch), path, NULL);
    mcpl_project_place_dispose(&place);
    return dialect;
}
