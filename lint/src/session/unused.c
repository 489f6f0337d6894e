#include "session/unused.h"

#include "dialects/recognise.h"
#include "session/session.h"
#include "settings/index.h"

/* How an entry has fared. A later one of these replaces an earlier one. */
typedef enum fate {
    UNTRIED,
    TRIED,       /* on one of its files */
    TRIED_FULLY, /* on its only file */
    UNKNOWN,     /* one of its files could not be read */
    USED
} fate;

void mcpl_usage_dispose(mcpl_usage *usage)
{
    mcps__trie_dispose(&usage->entries);
    mcps__trie_dispose(&usage->walked);
}

static fate fate_of(const mcpl_usage *usage, const mcps_value *entry)
{
    size_t found = mcps__trie_get(&usage->entries, (mcps_str){(char *)&entry, sizeof(mcps__ref)});

    return found == MCPU_NOT_FOUND ? UNTRIED : (fate)found;
}

static bool note(mcpl_usage *usage, const mcps_value *entry, fate news)
{
    return news <= fate_of(usage, entry) ||
           mcps__trie_set(&usage->entries, (mcps_str){(char *)&entry, sizeof(mcps__ref)}, news);
}

/* The one path that an entry's `file` names; empty for a pattern, or for several. */
static mcps_str only_file_of(const mcps_value *entry)
{
    const mcps_value *files = mcps_get(entry, "file");
    mcps_str glob = mcps_text(mcpl_item_count(files) == 1 ? mcpl_item_at(files, 0) : NULL);

    glob = mcpu_from(glob, mcpu_starts(glob, "./") ? 2 : mcpu_starts(glob, "/"));
    return mcpu_has_any(glob, "*?[") ? mcps_cstr("") : glob;
}

bool mcpl_note_usage(mcpl_usage *usage, const mcpl_project_place *place,
                     const mcpl_file_settings *applied, const mcpl_report *report)
{
    bool has_memory = true;

    for (size_t i = 0; i < MCPU_LENGTH(&applied->entries_here, mcps__ref); i++) {
        const mcps_value *entry = MCPU_ITEMS(&applied->entries_here, mcps__ref)[i];
        /* A lone name fits a file at any depth. */
        bool is_only = mcpu_has(mcps_text(mcpl_item_at(mcps_get(entry, "file"), 0)), "/") &&
                       mcpu_same(only_file_of(entry), mcpu_buf_text(&place->within));

        has_memory &= note(usage, entry,
                           report->is_unread ? UNKNOWN
                           : is_only         ? TRIED_FULLY
                                             : TRIED);
    }
    for (size_t i = 0; i < applied->accepted.count; i++)
        has_memory &= note(usage, applied->accepted.entries[i].value,
                           report->is_unread ? UNKNOWN : TRIED_FULLY);
    for (size_t i = 0; i < MCPU_LENGTH(&report->suppressed, mcpl_suppressed); i++)
        if (MCPU_ITEMS(&report->suppressed, mcpl_suppressed)[i].entry)
            has_memory &=
                note(usage, MCPU_ITEMS(&report->suppressed, mcpl_suppressed)[i].entry, USED);
    return has_memory;
}

bool mcpl_note_walk(mcpl_usage *usage, const mcpl_files *files, const char *directory)
{
    mcpu_buf real = {0};

    mcpl_files_put_real_directory(files, &real, directory);

    bool is_noted = !real.size || mcps__trie_set(&usage->walked, mcpu_buf_text(&real), 0);
    return mcpu_buf_finish(&real) == MCPS_OK && is_noted;
}

typedef struct survey {
    mcpl_session *session;
    mcpl_run run;
    mcps_str folder; /* of the file whose entries these are */
} survey;

static bool was_walked(const survey *s, mcps_str path)
{
    return mcps__trie_next_prefix(&s->session->usage.walked, path, &(mcps__trie_cursor){0},
                                  &(size_t){0});
}

static bool is_gone(survey *s, mcps_str file)
{
    mcpu_buf path = {0};

    mcpl_put_joined(&path, s->folder, file);

    bool is_missing = was_walked(s, mcpu_buf_text(&path)) && !mcpu_starts(file, "../") &&
                      mcpl_files_kind(&s->session->linter.env.files, path.data) == MCPL_MISSING;
    mcps__doc_absorb(s->run.report->strings, &path);
    return is_missing;
}

static bool is_in_reach(const survey *s, const mcps_value *rule_name)
{
    const mcpl_rule *rule = mcpl_rule_named(mcps_text(rule_name));

    return !rule || !rule->needs_machine || s->session->linter.env.mode == MCPL_ENV_CHECK;
}

/* A walk finds no dump, so an entry that may be for one is judged only by its file. */
static bool is_for_configs(const mcps_value *entry)
{
    const mcps_value *rules = mcps_get(entry, "rule");

    for (size_t i = 0; !mcps_get(entry, "path") && i < mcpl_item_count(rules); i++)
        if (mcpl_rule_named(mcps_text(mcpl_item_at(rules, i)))->effect == MCPS__UNSTATED)
            return false;
    return !mcps_get(entry, "tool") && (rules || mcps_get(entry, "path"));
}

static bool is_unused(survey *s, const mcps_value *entry)
{
    const mcps_value *rules = mcps_get(entry, "rule");
    fate fared = fate_of(&s->session->usage, entry);
    mcps_str file = only_file_of(entry);

    for (size_t i = 0; i < mcpl_item_count(rules); i++)
        if (!is_in_reach(s, mcpl_item_at(rules, i)))
            return false;
    if (fared >= TRIED_FULLY || !was_walked(s, s->folder))
        return fared == TRIED_FULLY;
    if (is_for_configs(entry) || (fared == TRIED && !mcps_get(entry, "tool")))
        return true;
    /* A lone name may be that of a dump at any depth. */
    return (mcpu_has(file, "/") ||
            mcps__is_config_path(mcpl_format(&s->run, "%.*s", MCPU_SHOW(file)))) &&
           is_gone(s, file);
}

/* Not those of the files that they extend, which other projects use too. */
static void survey_settings(survey *s, const mcpl_settings *settings)
{
    s->run.doc = settings->file;
    for (size_t i = 0; i < settings->layer_count; i++) {
        const mcps_value *list = mcps_get(settings->layers[i].value, "ignore");

        for (size_t j = 0; j < mcpl_item_count(list); j++) {
            if (!is_unused(s, mcpl_item_at(list, j)))
                continue;
            mcpl_report_offset(&s->run, &mcpl_unused_ignore,
                               mcps__offset(s->run.doc, mcpl_item_at(list, j)),
                               "this entry of `ignore` silences nothing");
            mcpl_hint(&s->run, "remove it");
        }
    }
}

static bool has_tallied(const mcpl_dump_linter *totals, mcps_str target)
{
    for (size_t i = 0; i < totals->target_count; i++)
        if (mcpu_is(target, totals->tallies[i].target->name))
            return true;
    return false;
}

static void survey_baseline(survey *s, const mcpl_baseline *baseline)
{
    mcpl_baseline_part all = mcpl_baseline_all(baseline);
    mcpl_run *run = &s->run;

    run->doc = baseline->doc;
    for (size_t i = 0; i < all.count; i++) {
        const mcpl_baseline_entry *entry = &all.entries[i];
        const mcps_value *rule = mcps_get(entry->value, "rule");
        fate fared = fate_of(&s->session->usage, entry->value);

        if (fared == UNTRIED ? !is_gone(s, entry->file)
                             : fared != TRIED_FULLY || !is_in_reach(s, rule))
            continue;
        /* This run may have left out the provider. */
        if (fared != UNTRIED && mcps_get(entry->value, "target") &&
            !has_tallied(&s->session->totals, mcps_text(mcps_get(entry->value, "target"))))
            continue;
        mcpl_report_offset(run, &mcpl_stale_baseline, mcps__offset(run->doc, entry->value),
                           fared == UNTRIED
                               ? "this entry is stale: `%s` is gone, with its `%s` finding"
                               : "this entry is stale: `%s` no longer has that `%s` finding",
                           mcpl_show(run, entry->file), mcpl_show(run, mcps_text(rule)));
        mcpl_hint(run,
                  "remove its line, or run `--write-baseline` again once no new finding is left");
    }
}

/* The settings can change these rules' severities, as they can any other's. */
static void tell(mcpl_session *session, mcpl_report *report)
{
    mcpl_file_settings applied;
    mcpl_project_place place;
    size_t kept = 0;

    mcpl_find_project_place(&place, session, report->file);
    mcpl_session_note(
        session,
        mcpl_file_settings_init(&applied, place.settings, mcpu_buf_text(&place.within), NULL),
        report->file, NULL);
    for (size_t i = 0; i < mcpl_report_count(report); i++)
        if (mcpl_set_severity(&applied, mcpl_report_at(report, i)))
            *mcpl_report_at(report, kept++) = *mcpl_report_at(report, i);
    report->diagnostics.size = kept * sizeof(mcpl_diagnostic);
    session->observer.on_checked(session->observer.user,
                                 &(mcpl_checked){report, .has_sound_settings = true});
    mcpl_file_settings_dispose(&applied);
    mcpl_project_place_dispose(&place);
}

static void survey_file(mcpl_session *session, mcpl_project_file file, bool is_settings)
{
    survey s = {session, .folder = mcpl_folder_of(mcps_cstr(file.path))};
    mcpl_report report;
    mcps_status status = MCPS_ERR_NOMEM;

    if (mcpl_start_run(&s.run, &report, &session->linter, file.path)) {
        if (is_settings)
            survey_settings(&s, file.content);
        else
            survey_baseline(&s, file.content);
        mcpl_settle(&s.run, s.run.doc->text);
        status = mcpl_finish_run(&s.run, MCPS_OK);
    }
    if (mcpl_session_note(session, status, file.path, NULL) && mcpl_report_count(&report))
        tell(session, &report);
    mcpl_report_dispose(&report);
}

void mcpl_report_unused(mcpl_session *session)
{
    const mcpu_buf *kinds[] = {&session->settings.loaded, &session->baselines.loaded};
    /* Counted first, since looking up the settings for a note may load more files. */
    const size_t counts[] = {MCPU_LENGTH(kinds[0], mcpl_project_file),
                             MCPU_LENGTH(kinds[1], mcpl_project_file)};

    for (size_t kind = 0; kind < MCPU_COUNT(kinds); kind++)
        for (size_t i = 0; i < counts[kind]; i++)
            if (MCPU_ITEMS(kinds[kind], mcpl_project_file)[i].content)
                survey_file(session, MCPU_ITEMS(kinds[kind], mcpl_project_file)[i], kind == 0);
}
