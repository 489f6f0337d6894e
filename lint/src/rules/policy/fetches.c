/* What a launcher fetches, and from where. */
#include "rules/policy/line.h"

#include "rules/launch/rules.h"
#include "secrets/credential.h"

/* The word after such an option, if the table does not know it, is taken for the operand. */
static bool has_secret_option(const mcps__launch *launch)
{
    mcps__options options = mcps__options_of(launch);

    for (mcps__option option; mcps__next_option(&options, &option);)
        if (!mcps__is_word(option.value) && mcps__is_secret_name(option.name))
            return true;
    return false;
}

/* Takes out what a shell would, so that `left-"pad"` is seen for what it is. */
static mcps_str unquoted(mcps_doc *arena, mcps_str text)
{
    mcpu_buf out = mcpu_buf_make(&arena->allocator);

    for (mcps_str piece; mcpu_next_word(&text, "\"'\\)`", &piece);)
        mcpu_put(&out, piece);
    return mcps_text(mcps__take_string(arena, &out));
}

typedef struct fetcher {
    mcpl_line *line;
    bool may_be_secret;
    bool has_found;
} fetcher;

static void judge_image(mcpl_judge *judge, mcpl_mention *m, mcps_str spec)
{
    m->kind = MCPL_IMAGES;
    m->name = mcpl_name_of_kind(judge->arena, MCPL_IMAGES, spec);
    if (!m->name.version.size && !m->name.digest.size)
        m->name.version = mcps_cstr("latest");

    mcpl_mention host = {m->at, MCPL_HOSTS, mcpl_host_name(judge->arena, m->name.place)};
    if (!mcpl_report_if_denied(judge, &host))
        mcpl_judge_mention(judge, m);
}

/* A repository, an address or a path. */
static void judge_unregistered(mcpl_judge *judge, mcpl_mention *m, mcps_str spec)
{
    mcpl_mention label = *m;

    label.name.name = mcpu_slice(
        spec, 0,
        mcpu_starts(spec, "@") + mcpu_span_alnum(mcpu_from(spec, mcpu_starts(spec, "@")), "-._/"));
    m->name = mcpl_name_of_kind(judge->arena, MCPL_PACKAGES, spec);
    m->name.is_unclear |= mcpu_has(spec, "://") && mcpu_has(spec, "\\");
    /* Such as `server.tgz`, which an entry for a registry's package must not cover. */
    if (!m->name.place.size)
        m->name = (mcpl_name){spec, mcps_cstr(".")};

    mcpl_mention host = {m->at, MCPL_HOSTS, {m->name.place}, m->has_variable, true};
    bool has_host = m->name.place.size > 1;
    if (mcpl_report_if_denied(judge, &label) || (has_host && mcpl_report_if_denied(judge, &host)) ||
        mcpl_judge_mention(judge, m))
        return;
    if (has_host && !judge->allow[MCPL_PACKAGES].is_given)
        mcpl_judge_mention(judge, &host);
}

static void judge_spec(void *user, const mcps_package *package)
{
    fetcher *f = user;
    mcpl_judge *judge = f->line->judge;
    const mcps__launch *launch = f->line->launch;
    const mcps__launcher *launcher = launch->launcher;
    mcpl_guess guess = mcpl_guess_text(judge, package->spec);
    mcps_package read = {.spec = launch->is_in_script && guess.first_variable == SIZE_MAX
                                     ? unquoted(judge->arena, guess.text)
                                     : guess.text};
    mcps_str spec = read.spec;
    mcpl_mention m = {mcpl_place_of(f->line, (mcps__word){spec, package->argument}), MCPL_PACKAGES,
                      .has_variable = guess.first_variable != SIZE_MAX,
                      .may_be_secret = f->may_be_secret || mcpl_holds_token(judge->run, spec)};

    /* An interpreter's own file is no package. */
    if (launcher->foreign_files && !m.has_variable && !mcpu_has(mcpu_from(spec, 2), ":"))
        return;
    f->has_found |= !package->is_extra;
    if (launcher->operand == MCPS__OPERAND_IMAGE) {
        judge_image(judge, &m, spec);
        return;
    }
    m.name.registry = mcpl_folded(judge->arena, mcps_cstr(launcher->registry));
    if (!launcher->read_spec(&read)) {
        judge_unregistered(judge, &m, spec);
        return;
    }
    m.name.name = mcpl_name_of_kind(judge->arena, MCPL_PACKAGES, read.name).name;
    m.name.version = read.version;
    mcpl_judge_mention(judge, &m);
}

/* An allowed name means nothing in another registry, unless that one's host is allowed too. */
static void judge_registry(mcpl_line *line, const mcpl_setting *at, mcps_str addresses)
{
    mcpl_judge *judge = line->judge;

    for (mcps_str address; mcpu_next_word(&addresses, " ", &address);) {
        size_t label = mcpu_span_alnum(address, "-_");
        size_t end;

        address = mcpu_from(address, mcpu_byte(address, label) == '=' ? label + 1 : 0);

        mcpl_name host = mcpl_address_name(judge->arena, address, "/?#", &end);
        if (mcpu_is(host.name, line->launch->launcher->sources->host) &&
            !mcpu_has_any(address, "\\@"))
            continue;
        if (!mcpl_judge_address(judge, at, address) && !judge->allow[MCPL_HOSTS].is_given)
            mcpl_report_unresolved(judge, at, MCPL_PACKAGES,
                                   "names another registry, where a name may be any package",
                                   "remove it, or have its host added to `allow.hosts`");
    }
}

static void report_hidden(mcpl_line *line, const mcpl_setting *at)
{
    mcpl_report_unresolved(line->judge, at, MCPL_PACKAGES,
                           "brings in packages or registries that are named elsewhere",
                           "name each package in the arguments");
}

static void judge_variable(mcpl_line *line, const mcpl_setting *at, mcps_str name, mcps_str value)
{
    const mcps__sources *sources = line->launch->launcher->sources;

    if (mcpu_in_nocase(name, sources->variables) ||
        (mcpu_starts_nocase(name, "npm_config_@") && mcpu_ends_nocase(name, ":registry")))
        judge_registry(line, at, value);
    else if (mcpu_in_nocase(name, sources->hiding_variables))
        report_hidden(line, at);
}

static void judge_environment(mcpl_line *line, const mcpl_setting *env)
{
    for (size_t i = 0; mcps__is_object(env->written) && i < env->written->size; i++) {
        mcpl_setting item = mcps__setting_at(env, i);

        judge_variable(line, &item, mcps_text(item.key),
                       mcps_text(mcpl_judged_value(line->judge, &item)));
    }
}

/* Those of the entry, and those that `env`, a script or a container's `-e` sets. */
static void judge_variables(mcpl_line *line)
{
    const mcpl_setting *entry = line->command->parent;
    unsigned bit = 1U << (strcmp(line->launch->launcher->registry, "npm") == 0);

    if (line->judged_registries & bit)
        return;
    line->judged_registries |= bit;
    line->judge->is_in_env_value = true;
    for (size_t i = 0; i < mcps_count(entry->written); i++) {
        mcpl_setting env = mcps__setting_at(entry, i);

        if (mcps__fields_named(mcps_text(env.key)) & MCPS__FIELD_BIT(MCPS_FIELD_ENV))
            judge_environment(line, &env);
    }
    for (size_t i = 0; i < mcps_count(line->words); i++) {
        mcps_str rest = mcps_text(mcps_at(line->words, i));

        for (mcps_str word; mcpu_next_word(&rest, " \t\n;&|", &word);) {
            word = unquoted(line->judge->arena, word);

            mcps_str name = mcpu_before(word, '=');
            if (name.size < word.size)
                judge_variable(line, mcpl_place_of(line, (mcps__word){word, i}), name,
                               mcpu_from(word, name.size + 1));
        }
    }
    line->judge->is_in_env_value = false;
}

static void judge_sources(mcpl_line *line)
{
    const mcps__launcher *launcher = line->launch->launcher;
    mcps__options options = mcps__options_of(line->launch);

    for (mcps__option option; mcps__next_option(&options, &option);) {
        const mcpl_setting *at =
            mcpl_place_of(line, mcps__is_word(option.value) ? option.value : option.word);
        /* `-ihttps://...` is `-i` and its value. */
        mcps__option letter = {.name = mcpu_slice(option.name, 0, 2)};

        if (mcps__option_is(launcher, &option, launcher->sources->options) ||
            (mcpu_ends_nocase(option.name, ":registry") && mcps__is_word(option.value)))
            judge_registry(line, at, option.value.text);
        else if (mcps__option_is(launcher, &option, launcher->sources->hiding) ||
                 mcpu_ends_nocase(option.name, ":registry") ||
                 mcps__option_is(launcher, &letter, launcher->sources->options) ||
                 (option.name.size > 2 && mcps__option_is(launcher, &letter, launcher->adding)))
            report_hidden(line, at);
    }
    judge_variables(line);
}

static void require_pin(mcpl_line *line)
{
    mcpl_run *run = line->judge->run;
    mcps_package loose;

    if (line->judge->uses_variable_values || !mcpl_policy_says(run->linter, "require-pinned") ||
        !mcpl_find_unpinned(&loose, line->launch, true))
        return;
    mcpl_report_on(run, &mcpl_verdicts[MCPL_UNPINNED],
                   mcpl_place_of(line, (mcps__word){loose.spec, loose.argument}),
                   "names %s with no exact version, and the policy has `require-pinned`",
                   mcpl_fetched_noun(line->launch, &loose));
    mcpl_hint_pin(run, line->launch, &loose);
}

bool mcpl_judge_fetches(mcpl_line *line)
{
    const mcps__launcher *launcher = line->launch->launcher;
    fetcher f = {line, has_secret_option(line->launch)};

    mcps__find_specs(line->launch, judge_spec, &f);
    if (launcher->sources)
        judge_sources(line);
    require_pin(line);
    return f.has_found &&
           line->judge
               ->allow[launcher->operand == MCPS__OPERAND_IMAGE ? MCPL_IMAGES : MCPL_PACKAGES]
               .is_given;
}
