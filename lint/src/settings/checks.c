#include "settings/checks.h"

#include "settings/review.h"
#include "util/suggest.h"

void mcpl_setting_fault(mcpl_run *run, const mcps_value *at, const char *message, const char *hint)
{
    size_t offset = mcps__offset(run->doc, at);

    mcpl_report_offset(run, &mcpl_bad_settings, offset == MCPU_NOT_FOUND ? 0 : offset, "%s",
                       message);
    mcpl_hint(run, "%s", hint);
}

bool mcpl_expect_kind(mcpl_run *run, const mcps_value *value, mcps_kind kind, const char *wanted)
{
    if (!mcps__is_kind(value, kind))
        mcpl_setting_fault(run, value,
                           mcpl_format(run, "this is %s, not %s", mcpl_kind_name(value), wanted),
                           mcpl_format(run, "write %s here", wanted));
    return mcps__is_kind(value, kind);
}

void mcpl_report_unknown_word(mcpl_run *run, const mcps_value *word, const char *what,
                              mcps_str nearest, const char *otherwise)
{
    mcpl_setting_fault(
        run, word, mcpl_format(run, "`%s` is not %s", mcpl_show(run, mcps_text(word)), what),
        nearest.size ? mcpl_format(run, "did you mean `%.*s`?", (int)nearest.size, nearest.data)
                     : otherwise);
}

bool mcpl_check_word(mcpl_run *run, const mcps_value *word, const char *what, const char *choices)
{
    if (mcps__is_string(word) && mcpu_in(mcps_text(word), choices))
        return true;
    if (!mcps__is_container(word) || mcpl_expect_kind(run, word, MCPS_STRING, what))
        mcpl_report_unknown_word(run, word, what, mcpu_nearest(mcps_text(word), choices),
                                 mcpl_format(run, "write one of: %s", choices));
    return false;
}

void mcpl_check_glob(mcpl_run *run, const mcps_value *glob)
{
    if (mcpl_expect_kind(run, glob, MCPS_STRING, "a glob in quotes") && glob->size == 0)
        mcpl_setting_fault(run, glob, "this glob is empty",
                           "remove it, or write \"*\" for everything");
}

void mcpl_check_each(mcpl_run *run, const mcps_value *list, mcpl_setting_check *check)
{
    for (size_t i = 0; i < mcpl_item_count(list); i++)
        check(run, mcpl_item_at(list, i));
}

bool mcpl_check_keys(mcpl_run *run, const mcps_value *mapping, const char *what, const char *keys)
{
    if (!mcpl_expect_kind(run, mapping, MCPS_OBJECT, "a mapping"))
        return false;
    for (size_t i = 0; i < mcps_count(mapping); i++)
        mcpl_check_word(run, mcps_key_at(mapping, i), what, keys);
    return true;
}

const mcps__dialect *mcpl_dialect_named(mcps_str name)
{
    const mcps__dialect *dialect;

    for (size_t i = 0; (dialect = mcps__table_at(i)) != NULL; i++)
        if (mcpu_is(name, dialect->name))
            break;
    return dialect;
}

void mcpl_check_path(mcpl_run *run, const mcps_value *path)
{
    mcps_str text = mcps_text(path);

    if (!mcpl_expect_kind(run, path, MCPS_STRING, "a file's path"))
        return;
    if (text.size == 0 || memchr(text.data, '\0', text.size))
        mcpl_setting_fault(run, path, "this names no file", "write a path from this file's folder");
    else if (mcpu_has(text, "://"))
        mcpl_setting_fault(run, path, "nothing is fetched",
                           "check that file out or copy it, and write its path");
}
