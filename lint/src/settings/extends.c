/* Follows `extends` from a settings file to all the files that it builds on. */
#include "settings/checks.h"
#include "settings/index.h"
#include "settings/review.h"

enum { DEEPEST = 64 };
enum { BEING_READ, READ };

typedef mcpl_settings *settings_ref;

typedef struct loader {
    mcpl_linter *linter;
    mcpl_report *faults;
    mcps__trie states; /* by absolute path */
    mcpu_buf bases;
    size_t depth;
} loader;

/* One item of a file's `extends`. */
typedef struct reference {
    const mcpl_settings *from;
    const char *from_path;
    const mcps_value *value;
} reference;

static mcps_status load(loader *l, mcpl_settings **out, const char *path, mcps_str bytes);

static bool has_failed(const loader *l, mcps_status status)
{
    return status != MCPS_OK || mcpl_report_count(l->faults) > 0;
}

static mcps_status refuse(loader *l, const reference *r, const char *why, const char *hint)
{
    mcpl_run run;

    mcpl_report_dispose(l->faults);
    if (!mcpl_start_run(&run, l->faults, l->linter, r->from_path))
        return MCPS_ERR_NOMEM;
    run.doc = r->from->file;
    mcpl_setting_fault(
        &run, r->value,
        mcpl_format(&run, "`%s` cannot be extended: %s", mcpl_show(&run, mcps_text(r->value)), why),
        hint);
    mcpl_settle(&run, run.doc->text);
    return mcpl_finish_run(&run, MCPS_OK);
}

static mcps_status add_base(loader *l, const reference *r, const char *path)
{
    const mcpl_files *files = &l->linter->env.files;
    mcpl_file_kind kind = mcpl_files_kind(files, path);
    mcpu_buf bytes = mcpu_buf_make(&l->linter->allocator);
    mcpl_settings *base = NULL;

    /* A pipe or a device could keep the read waiting. */
    if (kind == MCPL_DIRECTORY || kind == MCPL_SPECIAL)
        return refuse(l, r, "it is not a regular file", "name a file of settings");

    int os_error = mcpl_files_read(files, &bytes, path, MCPS_MAX_CONFIG_BYTES);
    mcps_status status =
        bytes.status != MCPS_OK || !mcpu_buf_reserve(&l->bases, sizeof(settings_ref))
            ? MCPS_ERR_NOMEM
        : os_error ? refuse(l, r, strerror(os_error), "write its path from this file's folder")
                   : load(l, &base, path, mcpu_buf_text(&bytes));
    mcpu_buf_dispose(&bytes);
    if (base)
        MCPU_PUSH(&l->bases, settings_ref, base);
    if (l->bases.status == MCPS_OK)
        return status;
    mcpl_settings_free(base);
    return MCPS_ERR_NOMEM;
}

static mcps_status follow(loader *l, const reference *r)
{
    mcpu_buf joined = mcpu_buf_make(&l->linter->allocator);
    mcpu_buf absolute = mcpu_buf_make(&l->linter->allocator);

    mcpl_put_joined(&joined, mcpl_folder_of(mcps_cstr(r->from_path)), mcps_text(r->value));
    mcpl_files_put_absolute(&l->linter->env.files, &absolute, mcpu_buf_text(&joined));

    size_t state = mcps__trie_get(&l->states, mcpu_buf_text(&absolute));
    mcps_status status = MCPS_OK;
    if (joined.status != MCPS_OK || absolute.status != MCPS_OK)
        status = MCPS_ERR_NOMEM;
    else if (state == BEING_READ || l->depth == DEEPEST)
        status = refuse(l, r, state == BEING_READ ? "that makes a loop" : "the chain has 64 files",
                        "move what the files share to one that extends none of them");
    else if (state != READ)
        status = add_base(l, r, absolute.data);
    mcpu_buf_dispose(&joined);
    mcpu_buf_dispose(&absolute);
    return status;
}

static mcps_status load(loader *l, mcpl_settings **out, const char *path, mcps_str bytes)
{
    mcpu_buf absolute = mcpu_buf_make(&l->linter->allocator);

    mcpl_report_dispose(l->faults);

    mcps_status status = mcpl_read_settings(out, l->faults, l->linter, path, bytes);
    const mcps_value *list = *out ? mcps_get((*out)->layers->value, "extends") : NULL;
    mcpl_files_put_absolute(&l->linter->env.files, &absolute, mcps_cstr(path));
    if (!mcps__trie_set(&l->states, mcpu_buf_text(&absolute), BEING_READ))
        status = MCPS_ERR_NOMEM;
    l->depth++;
    for (size_t i = 0; i < mcpl_item_count(list) && !has_failed(l, status); i++)
        status = follow(l, &(reference){*out, path, mcpl_item_at(list, i)});
    l->depth--;
    if (!mcps__trie_set(&l->states, mcpu_buf_text(&absolute), READ) || absolute.status != MCPS_OK)
        status = MCPS_ERR_NOMEM;
    mcpu_buf_dispose(&absolute);
    return status;
}

mcps_status mcpl_load_settings(mcpl_settings **out, mcpl_report *faults, mcpl_linter *linter,
                               const char *path, mcps_str bytes)
{
    loader l = {linter, faults, mcps__trie_make(&linter->allocator),
                mcpu_buf_make(&linter->allocator)};

    *faults = (mcpl_report){0};

    mcps_status status = load(&l, out, path, bytes);
    if (*out)
        (*out)->bases = l.bases;
    if (has_failed(&l, status)) {
        mcpl_settings_free(*out);
        *out = NULL;
    }
    mcps__trie_dispose(&l.states);
    return status;
}
