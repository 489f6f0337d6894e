/* Which of a server's tools are offered, and which need approval. */
#include "config/reader.h"

#include <stdlib.h>
#include <string.h>

typedef enum asking { ASKS_NEVER, ASKS_FOR_WRITES, ASKS_ALWAYS } asking;

/* The values belong to the model. */
struct mcpc__tool_policy {
    mcpc__model *model;
    bool has_globs; /* Hermes's filters, where `include` also silences `exclude` */
    const mcps_value *include;
    const mcps_value *excludes[2];
    const mcps_value *borrowed; /* Hermes's `tools` in another client's entry: it only restricts */
    mcpc__strings host_include;
    mcpc__strings host_exclude;

    asking asks;
    const mcps_value *approved;      /* the tools that `asks` does not apply to */
    const mcps_value *tool_settings; /* Codex's */

    /* opencode's root mappings, whose keys are globs over `<server>_<tool>`. */
    const mcps_value *switches;
    const mcps_value *permissions;
};

typedef struct mcpc__tool_policy policy;

static size_t entry_count(const mcps_value *list)
{
    return mcpc__is_array(list) ? mcps_count(list) : mcpc__is_string(list);
}

static mcps_str entry_at(const mcps_value *list, size_t index)
{
    return mcps_text(mcpc__is_array(list) ? mcps_at(list, index) : list);
}

static bool lists(const mcps_value *list, mcps_str tool)
{
    for (size_t i = 0; i < entry_count(list); i++)
        if (mcpc__same(entry_at(list, i), tool))
            return true;
    return false;
}

static bool any_glob_matches(const mcpc__strings *globs, mcps_str tool)
{
    for (size_t i = 0; i < globs->count; i++)
        if (mcps_name_matches(mcps_cstr(globs->items[i]), tool))
            return true;
    return false;
}

static void put_opencode_name(mcpc__buf *buf, mcps_str name)
{
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        bool is_kept =
            c == '-' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');

        if (is_kept)
            mcpc__putc(buf, c);
        else if (((unsigned char)c & 0xC0) != 0x80)
            mcpc__putc(buf, '_');
    }
}

/* The value of the last glob that matches, or one value for all tools. Without memory it is the
 * mapping itself, which allows nothing. */
static const mcps_value *rule_for(const mcpc__settings *settings, const mcps_value *rules,
                                  mcps_str tool)
{
    const mcps_value *found = NULL;
    mcpc__buf name = {0};

    if (!mcpc__is_object(rules))
        return mcpc__is_given(rules) ? rules : NULL;
    put_opencode_name(&name, mcps_cstr(settings->name));
    mcpc__putc(&name, '_');
    put_opencode_name(&name, tool);
    for (size_t i = mcps_count(rules); i > 0 && !found; i--)
        if (mcps_name_matches(mcps_text(mcps_key_at(rules, i - 1)), mcpc__str(&name)))
            found = mcps_at(rules, i - 1);
    if (name.failed)
        found = rules;
    mcpc__buf_dispose(&name);
    return found;
}

bool mcpc__keeps_tool(const mcpc__settings *settings, mcps_str tool)
{
    const policy *p = settings->policy;

    if ((p->host_include.count && !any_glob_matches(&p->host_include, tool)) ||
        any_glob_matches(&p->host_exclude, tool) ||
        !mcps_filter_keeps(mcps_get(p->borrowed, "include"), mcps_get(p->borrowed, "exclude"),
                           tool))
        return false;
    if (p->has_globs)
        return mcps_filter_keeps(p->include, p->excludes[0], tool);

    const mcps_value *is_on = rule_for(settings, p->switches, tool);
    return (!p->include || lists(p->include, tool)) && !lists(p->excludes[0], tool) &&
           !lists(p->excludes[1], tool) && (!is_on || mcps_is_true(is_on)) &&
           !mcpc__says(rule_for(settings, p->permissions, tool), "deny");
}

/* Codex's `auto` goes by a tool's annotations, as `writes` does. */
static asking asking_of_mode(const mcps_value *mode)
{
    mcps_str word = mcps_text(mode);

    if (mcpc__is(word, "approve"))
        return ASKS_NEVER;
    return mcpc__is(word, "writes") || mcpc__is(word, "auto") ? ASKS_FOR_WRITES : ASKS_ALWAYS;
}

static asking asking_for(const mcpc__settings *settings, mcps_str tool)
{
    const policy *p = settings->policy;
    const mcps_value *permission = rule_for(settings, p->permissions, tool);

    if (permission && !mcpc__says(permission, "allow"))
        return ASKS_ALWAYS;
    for (size_t i = 0; i < mcps_count(p->tool_settings); i++) {
        const mcps_value *own = mcps_at(p->tool_settings, i);

        if (!mcpc__same(mcps_text(mcps_key_at(p->tool_settings, i)), tool))
            continue;
        if (!mcpc__is_object(own))
            return ASKS_ALWAYS;
        if (mcps_get(own, "approval_mode"))
            return asking_of_mode(mcps_get(own, "approval_mode"));
    }
    return lists(p->approved, tool) ? ASKS_NEVER : p->asks;
}

bool mcpc__needs_approval(const mcpc__settings *settings, mcps_str tool, bool read_only)
{
    asking asks = asking_for(settings, tool);

    return asks == ASKS_ALWAYS || (!read_only && (asks == ASKS_FOR_WRITES || settings->untrusted));
}

static void check_filter(const policy *p, const char *kind, const mcps_value *filter,
                         const mcps_value *tools, mcpc__strings *warnings)
{
    for (size_t i = 0; i < entry_count(filter); i++) {
        mcps_str entry = entry_at(filter, i);
        bool matches = false;

        for (size_t t = 0; t < mcps_count(tools) && !matches; t++) {
            mcps_str name = mcps_text(mcps_tool_name(mcps_at(tools, t)));

            matches = p->has_globs ? mcps_name_matches(entry, name) : mcpc__same(entry, name);
        }
        if (!matches)
            mcpc__strings_take(warnings, mcpc__format("the %s entry `%.*s` matches no tool", kind,
                                                      MCPC__SHOW(mcpc__leading(entry, 200))));
    }
}

void mcpc__check_filters(const mcpc__settings *settings, const mcps_value *tools,
                         mcpc__strings *warnings)
{
    const policy *p = settings->policy;

    check_filter(p, "include", p->include, tools, warnings);
    if (!p->has_globs || entry_count(p->include) == 0)
        check_filter(p, "exclude", p->excludes[0], tools, warnings);
}

static const mcps_value *read_filter(mcpc__reader *r, const mcps_value *filter)
{
    if (!mcpc__is_given(filter))
        return NULL;
    if (mcpc__is_array(filter) || mcpc__is_string(filter))
        return filter;
    if (mcpc__is_dialect(r->source, "hermes"))
        mcpc__warning(r, filter, "is neither a name nor a list, and filters nothing");
    else
        mcpc__problem(r, filter, "must be a list of tool names");
    return NULL;
}

static void read_filters(mcpc__reader *r, policy *p)
{
    const mcpc__host *host = r->source->host;
    const mcps_value *tools = mcpc__own_key(r, "hermes", "tools");

    mcpc__has_items(r, tools, MCPS_OBJECT);
    r->settings->offers_resources = mcpc__switch(r, mcps_get(tools, "resources"), true);
    r->settings->offers_prompts = mcpc__switch(r, mcps_get(tools, "prompts"), true);
    p->has_globs = mcpc__is_dialect(r->source, "hermes");
    p->borrowed = p->has_globs ? NULL : mcps_get(r->entry, "tools");
    p->include = read_filter(r, mcpc__field(r, MCPS_FIELD_INCLUDE));
    p->excludes[0] = read_filter(r, mcpc__field(r, MCPS_FIELD_EXCLUDE));
    p->excludes[1] = read_filter(r, mcpc__own_key(r, "generic", "disabledTools"));
    if (mcpc__is_dialect(r->source, "goose") && entry_count(p->include) == 0)
        p->include = NULL;
    for (size_t i = 0; i < host->include.count; i++)
        mcpc__strings_add(&p->host_include, mcps_cstr(host->include.items[i]));
    for (size_t i = 0; i < host->exclude.count; i++)
        mcpc__strings_add(&p->host_exclude, mcps_cstr(host->exclude.items[i]));
    r->source->failed |= p->host_include.failed || p->host_exclude.failed;
}

static void read_root_rules(mcpc__reader *r, policy *p)
{
    const mcps_value *root = mcps_doc_root(r->source->doc);
    const mcps_value *excluded = mcps_get(mcps_get(root, "tools"), "exclude");

    if (mcpc__is_dialect(r->source, "gemini"))
        p->excludes[1] = excluded ? excluded : mcps_get(root, "excludeTools");
    if (mcpc__is_dialect(r->source, "opencode")) {
        p->switches = mcpc__is_object(mcps_get(root, "tools")) ? mcps_get(root, "tools") : NULL;
        p->permissions = mcps_get(root, "permission");
    }
}

static void ask_always(mcpc__reader *r, policy *p, const mcps_value *setting)
{
    mcpc__warning(r, setting, "is not understood, so every call needs approval");
    p->asks = ASKS_ALWAYS;
    p->approved = NULL;
}

/* Hermes has words for it, and Gemini a boolean. In any other client's file it can only restrict,
 * so both are honoured there. */
static void read_trust(mcpc__reader *r, policy *p)
{
    const mcps_value *trust = mcps_get(r->entry, "trust");
    bool has_words = !mcpc__is_dialect(r->source, "gemini");
    bool is_trusted;

    if (!mcpc__is_given(trust) || (has_words && mcps_trust_of(trust) == MCPS_TRUST_FULL))
        return;
    if (has_words && mcpc__says(trust, "untrusted")) {
        r->settings->untrusted = true;
    } else if (mcpc__is_dialect(r->source, "hermes")) {
        mcpc__warning(r, trust, "is neither `full` nor `untrusted`, so the server is untrusted");
        r->settings->untrusted = true;
    } else if (!mcpc__boolish(trust, &is_trusted)) {
        ask_always(r, p, trust);
        r->settings->untrusted = true;
    } else if (!is_trusted) {
        p->asks = ASKS_ALWAYS;
    }
}

static void read_approvals(mcpc__reader *r, policy *p)
{
    const mcps_value *approved = mcpc__field(r, MCPS_FIELD_APPROVED_TOOLS);
    const mcps_value *mode = mcpc__field(r, MCPS_FIELD_APPROVAL_MODE);
    const mcps_value *tools = mcpc__field(r, MCPS_FIELD_TOOL_SETTINGS);

    if (mcpc__is_array(approved)) {
        p->approved = approved;
        p->asks = ASKS_ALWAYS;
    } else if (mcpc__is_given(approved)) {
        ask_always(r, p, approved);
    }
    if (mode)
        p->asks = asking_of_mode(mode);
    if (mode && p->asks == ASKS_ALWAYS && !mcpc__is(mcps_text(mode), "prompt"))
        ask_always(r, p, mode);
    if (mcpc__is_object(tools))
        p->tool_settings = tools;
    else if (tools)
        ask_always(r, p, tools);
    read_trust(r, p);
    r->settings->untrusted |= r->source->host->untrusted;
}

void mcpc__read_policy(mcpc__reader *r)
{
    policy *p = calloc(1, sizeof *p);

    r->settings->policy = p;
    r->source->failed |= !p;
    if (!p)
        return;
    p->model = r->source->model;
    p->model->references++;
    read_filters(r, p);
    read_root_rules(r, p);
    read_approvals(r, p);
}

void mcpc__policy_free(policy *p)
{
    if (!p)
        return;
    mcpc__model_release(p->model);
    mcpc__strings_dispose(&p->host_include);
    mcpc__strings_dispose(&p->host_exclude);
    free(p);
}
