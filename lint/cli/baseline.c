/* mcp-lint --write-baseline F */
#include "cli.h"

static mcps_str folder_of(const cli_recorder *recorder)
{
    return mcpl_folder_of(mcpu_buf_text(&recorder->absolute));
}

bool cli_start_recording(cli *c, cli_recorder *out, const char *path)
{
    mcpl_file_kind kind = mcpl_file_kind_of(path);
    mcps_error error;

    *out = (cli_recorder){path};
    mcpl_files_put_absolute(&(mcpl_files){0}, &out->absolute, mcps_cstr(path));
    if (strcmp(path, "-") == 0 || (kind != MCPL_FILE && kind != MCPL_PROGRAM))
        return true;
    if (!cli_read(c, &out->old_bytes, path, MCPS_MAX_DUMP_BYTES))
        return false;
    if (out->old_bytes.size == 0)
        return true;

    /* A slip of the hand must not replace a config. */
    mcps_status status =
        mcpl_baseline_read(&out->old, mcpu_buf_text(&out->old_bytes), NULL, &error);
    if (status != MCPS_OK) {
        cli_say_failure(c, CLI_CANNOT_RUN, path, status, &error);
        cli_say(c, CLI_CANNOT_RUN, "mcp-lint: %s is left as it is; remove it to write a new one",
                path);
    }
    return status == MCPS_OK;
}

void cli_record(cli_recorder *recorder, const mcpl_checked *file)
{
    mcpu_buf name = {0};

    mcpl_put_relative(&name, folder_of(recorder), file->absolute_path);
    /* A file may be named twice. */
    if (mcps__trie_get(&recorder->checked, mcpu_buf_text(&name)) == MCPU_NOT_FOUND)
        for (size_t i = 0; i < mcpl_report_count(file->report); i++)
            mcpl_draft_add_finding(&recorder->draft, mcpu_buf_text(&name),
                                   mcpl_report_at(file->report, i));
    mcpu_buf_fail_if(&name, !mcps__trie_set(&recorder->checked, mcpu_buf_text(&name), 0));
    mcpu_buf_fail(&recorder->draft.lines, mcpu_buf_finish(&name));
}

static void keep_unchecked_files(cli_recorder *recorder)
{
    mcpl_baseline_part old = mcpl_baseline_all(&recorder->old);
    mcpu_buf path = {0};

    for (size_t i = 0; i < old.count; i++) {
        mcpu_truncate(&path, 0);
        mcpl_put_joined(&path, folder_of(recorder), old.entries[i].file);
        if (mcps__trie_get(&recorder->checked, old.entries[i].file) == MCPU_NOT_FOUND &&
            mcpl_file_kind_of(mcpu_buf_cstr(&path)) != MCPL_MISSING)
            mcpl_draft_add_entry(&recorder->draft, &old.entries[i]);
    }
    mcpu_buf_fail(&recorder->draft.lines, mcpu_buf_finish(&path));
}

void cli_write_baseline(cli *c, cli_recorder *recorder)
{
    mcpu_buf text = {0};
    const mcpu_buf *old = &recorder->old_bytes;

    if (c->exit == CLI_CANNOT_RUN) {
        cli_say(c, CLI_CANNOT_RUN, "mcp-lint: %s was not written", recorder->path);
        return;
    }
    keep_unchecked_files(recorder);
    mcpl_put_baseline(&text, &recorder->draft);
    mcpu_buf_fail(&text, recorder->absolute.status);
    if (cli_write(c, recorder->path, &text, (mcps_str){old->data, old->size}))
        cli_say(c, CLI_CLEAN, "mcp-lint: recorded %zu finding%s in %s", recorder->draft.count,
                recorder->draft.count == 1 ? "" : "s", recorder->path);
    mcpu_buf_dispose(&text);
}

void cli_recorder_dispose(cli_recorder *recorder)
{
    mcpu_buf_dispose(&recorder->absolute);
    mcpu_buf_dispose(&recorder->old_bytes);
    mcpu_buf_dispose(&recorder->draft.lines);
    mcpl_baseline_dispose(&recorder->old);
    mcps__trie_dispose(&recorder->checked);
}
