/* Tool filters. Clients differ in whether entries are globs, in whether both lists apply, and in
 * what an empty include list means. No tool becomes exposed without a warning. */
#include "convert/converter.h"
#include "tool/tool.h"

#define GLOB_CHARACTERS "*?["

static bool has_globs(const mcps__dialect *dialect)
{
    return dialect->filters.take_globs;
}

/* Those clients also take an empty include list at its word, and expose nothing. */
static bool applies_both(const mcps__dialect *dialect)
{
    return !dialect->filters.include_wins && mcps__key_for(dialect, MCPS_FIELD_INCLUDE, NULL) &&
           mcps__key_for(dialect, MCPS_FIELD_EXCLUDE, NULL);
}

static const mcpl_setting *take_filter(mcpl_converter *cv, mcps_field field)
{
    const mcpl_setting *filter = mcpl_source(cv, field);

    return filter && (mcps__is_array(filter->written) || mcps__is_string(filter->written))
               ? mcpl_take(cv, field)
               : NULL;
}

static mcpl_setting entry_at(const mcpl_setting *filter, size_t index)
{
    return mcps__is_array(filter->written) ? mcps__setting_at(filter, index) : *filter;
}

static mcps_str as_glob(mcpl_converter *cv, mcps_str name)
{
    mcpu_buf glob = mcpu_buf_make(&cv->doc->allocator);

    for (size_t i = 0; i < name.size; i++) {
        if (mcpu_is_any(name.data[i], GLOB_CHARACTERS))
            mcpu_putf(&glob, "[%c]", name.data[i]);
        else
            mcpu_putc(&glob, name.data[i]);
    }
    return mcps_text(mcps__take_string(cv->doc, &glob));
}

/* The entry in the target's terms, or NULL with the reason. */
static const mcps_value *translate_entry(mcpl_converter *cv, const mcpl_setting *entry,
                                         mcps_field field, const char **why)
{
    mcpl_phrase phrase;

    *why = "is not usable text";
    if (!mcpl_phrase_of(cv, entry, field, &phrase))
        return NULL;
    if (has_globs(cv->from) && !has_globs(cv->to) && mcpu_has_any(phrase.text, GLOB_CHARACTERS)) {
        *why = mcpl_format(&cv->run, "is a glob, and %s takes only names", cv->to->client);
        return NULL;
    }
    if (!has_globs(cv->from) && has_globs(cv->to))
        phrase.text = as_glob(cv, phrase.text);
    return mcpl_translate(cv, &phrase, field, why);
}

/* Without the entries that `hidden` has. NULL if none is left. */
static const mcps_value *translate_filter(mcpl_converter *cv, const mcpl_setting *filter,
                                          const mcps__trie *hidden)
{
    mcps_field field = filter->spec->field;
    mcpl_named entries = mcpl_named_make(cv);

    for (size_t i = 0; i < mcps__filter_count(filter->written); i++) {
        mcpl_setting entry = entry_at(filter, i);
        const char *why;
        const mcps_value *name = translate_entry(cv, &entry, field, &why);

        cv->server.loses_filter |= !name;
        if (!name)
            mcpl_report_loss(cv, MCPL_WARNING, &entry,
                             "is dropped: it %s; what it matched is now %s", why,
                             field == MCPS_FIELD_INCLUDE ? "hidden" : "exposed");
        else if (!hidden || mcps__trie_get(hidden, mcps_text(entry.written)) == MCPU_NOT_FOUND)
            mcpl_named_add(cv, &entries, mcps_text(name), NULL);
    }
    return mcpl_named_list(cv, &entries);
}

static void hide_every_tool(mcpl_converter *cv)
{
    mcps__ref everything = mcps__new_literal(cv->doc, "*");

    if (applies_both(cv->to) && !cv->to->filters.empty_include_keeps_all) {
        cv->server.fields[MCPS_FIELD_INCLUDE] = mcps__new_array(cv->doc, NULL, 0);
    } else if (has_globs(cv->to)) {
        cv->server.fields[MCPS_FIELD_EXCLUDE] = mcps__new_array(cv->doc, &everything, 1);
    } else {
        cv->server.is_off |= !cv->server.loses_filter;
        mcpl_leave_out(cv, "no tool passes what can be kept of its filter, and %s would expose all",
                       cv->to->client);
    }
}

static bool excludes_every_tool(mcpl_converter *cv, const mcpl_setting *exclude)
{
    for (size_t i = 0; has_globs(cv->from) && i < mcps__filter_count(exclude->written); i++)
        if (mcps__string_is(mcps__filter_entry(exclude->written, i), "*"))
            return true;
    return false;
}

static void carry_exclude(mcpl_converter *cv, const mcpl_setting *exclude)
{
    const mcps__key *key = mcpl_target(cv, MCPS_FIELD_EXCLUDE);

    if (excludes_every_tool(cv, exclude)) {
        hide_every_tool(cv);
    } else if (!key) {
        cv->server.loses_filter = true;
        mcpl_report_loss(cv, MCPL_WARNING, exclude,
                         "is dropped: %s has no such filter; the tools that it hid are now exposed",
                         cv->to->client);
    } else {
        cv->server.fields[MCPS_FIELD_EXCLUDE] = translate_filter(cv, exclude, NULL);
        if (key->flags & MCPS__KEY_UNCONFIRMED)
            mcpl_report_loss(
                cv, MCPL_WARNING, exclude,
                "becomes `%s`, which %s may not read; the tools that it hid may be exposed",
                key->name, cv->to->client);
    }
}

/* For a target that reads one list only, the excluded names come off the included ones. */
static void fold_exclude(mcpl_converter *cv, const mcpl_setting *exclude, mcps__trie *hidden)
{
    for (size_t i = 0; i < mcps__filter_count(exclude->written); i++) {
        mcpl_setting entry = entry_at(exclude, i);
        mcpl_phrase phrase;

        if (mcpl_phrase_of(cv, &entry, MCPS_FIELD_EXCLUDE, &phrase) &&
            !mcpl_phrase_has_reference(cv, &phrase))
            mcps__trie_set(hidden, mcps_text(entry.written), 0);
        else
            mcpl_report_loss(
                cv, MCPL_WARNING, &entry,
                "is dropped: it is not a plain name; what it matched may now be exposed");
    }
    mcpl_report_loss(cv, MCPL_NOTE, exclude, "is taken off the include list, as %s reads only that",
                     cv->to->client);
}

static void carry_include(mcpl_converter *cv, const mcpl_setting *include,
                          const mcpl_setting *folded)
{
    mcps__trie hidden = mcps__trie_make(&cv->doc->allocator);

    if (folded)
        fold_exclude(cv, folded, &hidden);
    cv->server.fields[MCPS_FIELD_INCLUDE] = translate_filter(cv, include, &hidden);
    if (!cv->server.fields[MCPS_FIELD_INCLUDE])
        hide_every_tool(cv);
    mcps__doc_absorb(cv->doc, &hidden.nodes);
}

static void keep_no_tool(mcpl_converter *cv)
{
    const mcpl_setting *include = mcpl_take(cv, MCPS_FIELD_INCLUDE);
    const mcpl_setting *exclude = mcpl_take(cv, MCPS_FIELD_EXCLUDE);
    const mcpl_setting *faulty = include && !mcps__is_array(include->written) ? include : exclude;

    if (faulty && !mcps__is_array(faulty->written))
        mcpl_report_loss(cv, MCPL_WARNING, faulty, "is not a list of names, so no tool is kept");
    else
        mcpl_report_loss(cv, MCPL_WARNING, &cv->server.source->entry,
                         "has a filter that is not understood, so no tool is kept");
    hide_every_tool(cv);
}

void mcpl_convert_filters(mcpl_converter *cv)
{
    const mcpl_setting *include = take_filter(cv, MCPS_FIELD_INCLUDE);
    const mcpl_setting *exclude = take_filter(cv, MCPS_FIELD_EXCLUDE);
    const mcps_tool_policy *policy = cv->server.policy;
    const mcps__filter *foreign = &policy->filters[MCPS__FOREIGN_FILTER];

    if (policy->keeps_none) {
        keep_no_tool(cv);
        return;
    }
    cv->server.loses_filter = foreign->has_include || foreign->exclude.count;
    if (cv->server.loses_filter)
        mcpl_report_loss(
            cv, MCPL_WARNING, &cv->server.source->entry,
            "has a `tools` filter that only mcp-client reads; what it hid is now exposed");
    if (!policy->filters[MCPS__OWN_FILTER].has_include)
        include = NULL;
    if (include && mcps__filter_count(include->written) == 0 && !applies_both(cv->from))
        mcpl_report_loss(
            cv, MCPL_NOTE, include,
            "is empty, and is taken to keep no tool; earlier releases of %s expose all",
            cv->from->client);
    if (exclude && mcps__filter_count(exclude->written) == 0)
        exclude = NULL;
    if (include && exclude && mcps__ignores_exclude(policy)) {
        mcpl_report_loss(cv, MCPL_NOTE, exclude, "is dropped: %s ignores it beside `%s`",
                         cv->from->client, include->spec->name);
        exclude = NULL;
    }

    bool keeps_include = include && (mcpl_target(cv, MCPS_FIELD_INCLUDE) ||
                                     mcps__filter_count(include->written) == 0);
    bool folds = keeps_include && !applies_both(cv->to);
    cv->server.loses_filter |= include && !keeps_include;
    if (keeps_include)
        carry_include(cv, include, folds ? exclude : NULL);
    else if (include)
        mcpl_report_loss(
            cv, MCPL_WARNING, include,
            "is dropped: %s has no such filter; the server's other tools are now exposed",
            cv->to->client);
    if (exclude && !folds)
        carry_exclude(cv, exclude);
}
