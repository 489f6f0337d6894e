/* `mcp-lint sync`. */
#include "cli.h"

#include "engine/file_type.h"
#include "platform/identity.h"
#include "rules/check.h"
#include "sync/sync.h"
#include "util/suggest.h"
#include "util/terminal.h"

#include <errno.h>

typedef struct file {
    const char *path;
    const mcps__dialect *dialect; /* NULL until it is named or recognised */
    mcps_str resolved;            /* see put_resolved() */
    mcpu_buf bytes;
    bool is_recognised; /* by its path and content */
    bool is_missing;
    mcpl_synced synced;
} file;

typedef struct job {
    cli *c;
    mcpl_session session;
    mcps_doc *paths;
    mcpu_buf files; /* of file: the source, and then the targets */
    bool only_checks;
} job;

/* A word with a colon that names neither a file nor a dialect. One letter is a drive. */
static void refuse_mistyped_dialect(job *j, mcps_str name, const char *path)
{
    mcpu_suggestion near = mcpu_suggest(name);

    if (name.size < 2 || mcpu_span_alnum(name, "-_") < name.size ||
        mcpl_file_kind_of(path) != MCPL_MISSING)
        return;
    for (size_t i = 0; mcps_dialect_name(i); i++)
        mcpu_consider(&near, mcps_cstr(mcps_dialect_name(i)));
    cli_say(j->c, CLI_CANNOT_RUN, "mcp-lint: there is no dialect `%s`%s%.*s%s", name.data,
            near.best.size ? "; did you mean `" : "", MCPU_SHOW(near.best),
            near.best.size ? "`?" : "");
}

/* `word` is `PATH` or `DIALECT:PATH`. */
static void add_file(job *j, mcps_str folder, mcps_str word)
{
    mcps_str name = mcps__copy(j->paths, mcpu_before(word, ':'));
    const mcps__dialect *dialect = name.size < word.size ? mcps__dialect_named(name.data) : NULL;
    mcpu_buf path = mcpu_buf_make(NULL);

    mcpl_put_joined(&path, folder, dialect ? mcpu_from(word, name.size + 1) : word);
    if (!dialect && name.size < word.size)
        refuse_mistyped_dialect(j, name, mcpu_buf_cstr(&path));
    name = folder.size ? cli_short_path(j->c, mcpu_buf_cstr(&path)) : mcpu_buf_text(&path);
    MCPU_PUSH(&j->files, file, {mcps__copy(j->paths, name).data, dialect});
    mcps__doc_absorb(j->paths, &path);
}

/* Where a path leads once its links are followed, though it and its last folders be missing. */
static void put_resolved(mcpu_buf *out, const char *path)
{
    mcpu_buf followed = mcpu_buf_make(NULL);
    mcpu_buf folder = mcpu_buf_make(NULL);
    size_t size = mcpl_follow_links(&followed, NULL, path) ? 0 : followed.size;

    while (size && !out->size) {
        size = mcpl_folder_of(mcpu_slice(mcpu_buf_text(&followed), 0, size - 1)).size;
        mcpu_truncate(&folder, 0);
        mcpu_putf(&folder, "%.*s.", (int)size, followed.data);
        mcpl_put_real_directory(out, mcpu_buf_cstr(&folder));
    }
    mcpl_put_with_slashes(out, mcpu_from(mcpu_buf_text(&followed), size));
    mcpu_buf_fail(out, mcpu_buf_finish(&folder));
    mcpu_buf_fail(out, mcpu_buf_finish(&followed));
}

/* Settings and links come with a repository, which must not reach the user's other files. */
static bool is_in_project(mcps_str folder, const char *path)
{
    mcpu_buf resolved = mcpu_buf_make(NULL);

    put_resolved(&resolved, path);

    mcps_str rest = mcpu_from(mcpu_buf_text(&resolved), folder.size);
    bool is_inside =
        folder.size && mcpu_same(mcpu_slice(mcpu_buf_text(&resolved), 0, folder.size), folder);
    for (mcps_str name; mcpu_next_word(&rest, "/", &name);)
        is_inside &= !mcpu_in_nocase(name, ".. .git ~");
    return mcpu_buf_finish(&resolved) == MCPS_OK && is_inside;
}

static void add_files_of_settings(job *j)
{
    mcpl_project_place place;
    bool is_sound = mcpl_find_project_place(&place, &j->session, MCPL_SETTINGS_NAME);
    const mcps_value *sync = place.settings ? mcpl_setting_named(place.settings, "sync") : NULL;
    mcps_str folder = mcpl_folder_of(mcps_cstr(place.settings_path));

    if (sync)
        add_file(j, folder, mcps_text(mcps_get(sync, "from")));
    else if (is_sound)
        cli_usage_error(j->c, "sync needs SOURCE TARGET..., or `sync` in " MCPL_SETTINGS_NAME);
    for (size_t i = 0; i < mcpl_item_count(mcps_get(sync, "to")); i++)
        add_file(j, folder, mcps_text(mcpl_item_at(mcps_get(sync, "to"), i)));
    for (size_t i = 0; i < MCPU_LENGTH(&j->files, file); i++)
        if (!is_in_project(folder, MCPU_ITEMS(&j->files, file)[i].path))
            cli_say(j->c, CLI_CANNOT_RUN,
                    "mcp-lint: %s is not in the project, so only the command line may name it",
                    MCPU_ITEMS(&j->files, file)[i].path);
    mcpl_project_place_dispose(&place);
}

/* Unrecognised YAML is presumed to be Hermes's, which is too weak a reason to write into it. */
static bool is_sure_target(const mcps__dialect *dialect, const file *f)
{
    return !dialect->is_any_client &&
           (!dialect->is_presumed || mcpl_mentions_root_key(mcpu_buf_text(&f->bytes)) ||
            mcps__is_at(&(mcps__location){dialect->file}, f->path));
}

static bool recognise(job *j, file *f, bool is_target)
{
    mcpl_reading reading;

    if (!f->dialect)
        f->dialect = mcpl_given_dialect(&j->session, f->path);
    if (!f->dialect && is_target && mcps__is_unread_path(f->path)) {
        cli_say(j->c, CLI_CANNOT_RUN, "mcp-lint: no client reads servers from %s", f->path);
        return false;
    }
    if (!f->dialect &&
        mcpl_session_note(
            &j->session,
            mcpl_choose_reading(&reading, &j->session.linter, f->path, mcpu_buf_text(&f->bytes)),
            f->path, NULL) &&
        reading.dialect && (!is_target || is_sure_target(reading.dialect, f))) {
        f->dialect = reading.dialect;
        f->is_recognised = true;
    }
    if (f->dialect && !(is_target && f->dialect->is_any_client))
        return true;
    cli_say(j->c, CLI_CANNOT_RUN,
            "mcp-lint: cannot tell whose config %s is; name the client, as in cursor:%s", f->path,
            f->path);
    return false;
}

/* Of two keys with one name the reader keeps the last, and the other's servers would be pruned. */
static bool is_sound_source(job *j, const file *f, const mcps_config *config)
{
    const mcps_value *lost;
    const mcps_value *kept;

    if (!mcpl_can_sync_from(config)) {
        cli_say(j->c, CLI_FINDINGS, "%s: error: the source has no servers under `%s`", f->path,
                config->dialect->root_key);
        return false;
    }
    if (!cli_value(j->c, "--prune") || !mcps_doc_duplicate(config->doc, 0, &lost, &kept))
        return true;

    mcps_position place = mcps_doc_position(config->doc, kept);
    cli_say(j->c, CLI_FINDINGS,
            "%s:%zu:%zu: error: this key is given twice; merge the two before pruning", f->path,
            place.line, place.column);
    return false;
}

static mcps_config *read_source(job *j, file *f)
{
    mcps_config *config = NULL;
    mcps_error error;

    if (!cli_read(j->c, &f->bytes, f->path, MCPS_MAX_CONFIG_BYTES) || !recognise(j, f, false))
        return NULL;

    mcps_status status =
        mcps_config_read(&config, mcpu_buf_text(&f->bytes), f->dialect->name, NULL, NULL, &error);
    if (status != MCPS_OK) {
        cli_say_failure(j->c, CLI_FINDINGS, f->path, status, &error);
    } else if (!is_sound_source(j, f, config)) {
        mcps_config_free(config);
        config = NULL;
    }
    return config;
}

static bool read_target(job *j, file *f)
{
    mcpl_file_kind kind = mcpl_files_kind(&(mcpl_files){0}, f->path);

    if (strcmp(f->path, "-") == 0 ||
        (kind != MCPL_MISSING && kind != MCPL_FILE && kind != MCPL_PROGRAM)) {
        cli_say(j->c, CLI_CANNOT_RUN, "mcp-lint: the target %s is not a regular file", f->path);
        return false;
    }

    int failure = mcpl_read_file(&f->bytes, f->path, MCPS_MAX_CONFIG_BYTES);
    f->is_missing = failure == ENOENT;
    if (failure && !f->is_missing) {
        cli_on_problem(j->c, &(mcpl_problem){f->path, failure});
        return false;
    }
    return recognise(j, f, true);
}

static mcps_str original_of(const file *f)
{
    return f->is_missing ? (mcps_str){NULL, 0} : mcpu_buf_text(&f->bytes);
}

/* What a client cannot express is no drift, or a hook could never pass. */
static void say_report(job *j, const char *path, const mcpl_report *report, const char *target)
{
    for (size_t i = 0; i < mcpl_report_count(report); i++) {
        const mcpl_diagnostic *loss = mcpl_report_at(report, i);

        cli_say(j->c, loss->severity == MCPL_NOTE || j->only_checks ? CLI_CLEAN : CLI_FINDINGS,
                "%s:%zu:%zu: %s: `%s` %s%s%s%s", path, loss->position.line, loss->position.column,
                mcpl_severity_name(loss->severity), loss->path,
                mcpu_from(mcps_cstr(loss->message), loss->subject_size).data, target ? " [" : "",
                target ? target : "", target ? "]" : "");
    }
}

/* A file that is known by its content can lose the very text that it was known by. */
static bool keeps_dialect(job *j, const file *f)
{
    mcpl_reading reading;

    if (!f->is_recognised || !f->synced.differs)
        return true;
    if (!mcpl_session_note(&j->session,
                           mcpl_choose_reading(&reading, &j->session.linter, f->path,
                                               mcpu_buf_text(&f->synced.bytes)),
                           f->path, NULL))
        return false;
    if (reading.dialect && strcmp(reading.dialect->name, f->dialect->name) == 0 &&
        reading.dialect->takes_flat_servers >= f->dialect->takes_flat_servers)
        return true;
    cli_say(j->c, CLI_CANNOT_RUN,
            "mcp-lint: after the change %s would not be recognised as before; name the client, as "
            "in %s:%s",
            f->path, f->dialect->name, f->path);
    return false;
}

static bool plan_target(job *j, file *f, const char *source_path, mcps_config *source)
{
    mcps_error error;

    if (!read_target(j, f))
        return false;

    mcpl_sync_request request = {source, f->dialect, original_of(f),
                                 cli_value(j->c, "--prune") != NULL,
                                 cli_value(j->c, "--copy-secrets") != NULL};
    mcps_status status = mcpl_sync(&f->synced, &j->session.linter, &request, &error);
    if (status != MCPS_OK) {
        cli_say_failure(j->c, CLI_FINDINGS, f->path, status, &error);
        f->synced.differs = false;
        return false;
    }
    say_report(j, source_path, &f->synced.in_source, f->path);
    say_report(j, f->path, &f->synced.in_target, NULL);
    cli_raise(j->c, f->synced.is_behind ? CLI_FINDINGS : CLI_CLEAN);
    return keeps_dialect(j, f);
}

static bool stage(job *j, mcpu_buf *staged, const file *f)
{
    mcps_str folder = mcps__copy(j->paths, mcpl_folder_of(mcps_cstr(f->path)));
    int failure = f->is_missing && folder.size ? mcpl_make_directories(folder.data) : 0;

    if (failure)
        cli_say(j->c, CLI_CANNOT_RUN, "mcp-lint: cannot write %s: %s", f->path, strerror(failure));
    return !failure && cli_stage(j->c, staged, f->path, &f->synced.bytes, original_of(f));
}

static bool write_targets(job *j, const file *files, size_t count)
{
    mcpu_buf staged = mcpu_buf_make(NULL);
    bool written = true;

    for (size_t i = 1; written && i < count; i++)
        written = !files[i].synced.differs || stage(j, &staged, &files[i]);
    written = written && (!staged.size || cli_commit(j->c, &staged));
    cli_close_staged(&staged);
    return written;
}

static void print_change(job *j, const file *f, const char *change)
{
    mcpu_put_printable(&j->c->out, mcps_cstr(f->path));
    mcpu_putf(&j->c->out, ": %s%s\n", j->only_checks ? "would " : "", change);
    cli_raise(j->c, j->only_checks ? CLI_FINDINGS : CLI_CLEAN);
}

static void print_changes(job *j, const file *f)
{
    if (f->is_missing)
        print_change(j, f, "create the file");
    for (size_t i = 0; i < MCPU_LENGTH(&f->synced.changes, const char *); i++)
        print_change(j, f, MCPU_ITEMS(&f->synced.changes, const char *)[i]);
}

/* The earlier file that is the same one, by any name and even if it is missing; or NULL. */
static const file *find_same(job *j, cli_files *seen, file *files, size_t index)
{
    const char *same = cli_files_add(j->c, seen, files[index].path, MCPL_READ);
    mcpu_buf resolved = mcpu_buf_make(NULL);

    put_resolved(&resolved, files[index].path);
    files[index].resolved = mcps__copy(j->paths, mcpu_buf_text(&resolved));
    if (mcpu_buf_finish(&resolved) != MCPS_OK || j->paths->out_of_memory)
        cli_say_failure(j->c, CLI_CANNOT_RUN, "sync", MCPS_ERR_NOMEM, NULL);
    for (size_t i = 0; i < index; i++)
        if (files[i].path == same ||
            (files[i].resolved.size && mcpu_same(files[i].resolved, files[index].resolved)))
            return &files[i];
    return NULL;
}

static void sync_files(job *j, file *files, size_t count)
{
    mcps_config *source = read_source(j, files);
    cli_files seen = cli_files_make();
    bool is_sound = source != NULL;

    cli_files_add(j->c, &seen, files->path, MCPL_READ);
    for (size_t i = 1; source && i < count; i++) {
        const file *same = find_same(j, &seen, files, i);

        if (same == files)
            cli_say(j->c, CLI_CANNOT_RUN, "mcp-lint: the target %s is the source", files[i].path);
        else if (same && files[i].dialect && files[i].dialect != same->dialect)
            cli_say(j->c, CLI_CANNOT_RUN, "mcp-lint: the target %s is named twice, for two clients",
                    files[i].path);
        else if (!same)
            is_sound &= plan_target(j, &files[i], files->path, source);
    }
    is_sound &= j->c->exit != CLI_CANNOT_RUN;
    if (source && !is_sound && !j->only_checks)
        cli_say(j->c, CLI_FINDINGS, "mcp-lint: no file was written");
    if (j->only_checks || (is_sound && write_targets(j, files, count)))
        for (size_t i = 1; i < count; i++)
            if (files[i].synced.differs)
                print_changes(j, &files[i]);
    cli_files_dispose(&seen);
    mcps_config_free(source);
}

static void run(job *j)
{
    cli *c = j->c;
    const mcps__dialect *named = j->session.linter.dialect;

    j->session.linter.dialect = NULL;
    if (!cli_operand(c, 0))
        add_files_of_settings(j);
    else if (!cli_operand(c, 1))
        cli_usage_error(c, "sync needs a TARGET after the SOURCE");
    for (size_t i = 0; cli_operand(c, i); i++)
        add_file(j, mcps_cstr(""), mcps_cstr(cli_operand(c, i)));

    file *files = MCPU_ITEMS(&j->files, file);
    if (j->paths->out_of_memory || j->files.status != MCPS_OK)
        cli_say_failure(c, CLI_CANNOT_RUN, "sync", MCPS_ERR_NOMEM, NULL);
    if (c->exit != CLI_CLEAN || !files)
        return;
    files->dialect = files->dialect ? files->dialect : named;
    sync_files(j, files, MCPU_LENGTH(&j->files, file));
}

void cli_sync(cli *c)
{
    job j = {c, .paths = mcps__doc_new(NULL), .only_checks = cli_value(c, "--check") != NULL};

    if (!j.paths)
        cli_say_failure(c, CLI_CANNOT_RUN, "sync", MCPS_ERR_NOMEM, NULL);
    if (cli_start_session(c, &j.session) && j.paths)
        run(&j);
    for (size_t i = 0; i < MCPU_LENGTH(&j.files, file); i++) {
        mcpl_synced_dispose(&MCPU_ITEMS(&j.files, file)[i].synced);
        mcpu_buf_dispose(&MCPU_ITEMS(&j.files, file)[i].bytes);
    }
    mcpu_buf_dispose(&j.files);
    mcps_doc_release(j.paths);
    mcpl_session_dispose(&j.session);
}
