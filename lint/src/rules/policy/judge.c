#include "rules/policy/judge.h"

#include "config/variables.h"
#include "rules/policy/rules.h"
#include "secrets/credential.h"

const mcpl_rule mcpl_verdicts[MCPL_VERDICT_COUNT] = {
    [MCPL_DENIED] = {"policy-denied", MCPL_ERROR,
                     "a host, package, image or command is on the policy's deny list",
                     "An entry of `policy.deny` in the settings covers it. That beats any entry of "
                     "`policy.allow`.",
                     MCPL_POLICY_RULE},
    [MCPL_NOT_ALLOWED] = {"policy-not-allowed", MCPL_ERROR,
                          "a host, package, image or command is not on the policy's allow list",
                          "`policy.allow` in the settings has a list of its kind, and no entry "
                          "covers it. An empty list allows nothing.",
                          MCPL_POLICY_RULE},
    [MCPL_UNRESOLVED] = {"policy-unresolved", MCPL_ERROR,
                         "an allow list applies, and the file does not tell what is used",
                         "A variable in a host or a package, a script in another file and a config "
                         "that does not parse could stand for anything, so they are not allowed.",
                         MCPL_POLICY_RULE},
    [MCPL_UNPINNED] = {"policy-unpinned", MCPL_ERROR,
                       "the policy requires an exact version, and there is none",
                       "With `require-pinned` in the settings' `policy`, this takes the place of "
                       "`unpinned-package`.",
                       MCPL_POLICY_RULE},
};

static const char *const nouns[] = {"host", "package", "image", "command"};

bool mcpl_judge_init(mcpl_judge *judge, mcpl_run *run)
{
    *judge = (mcpl_judge){run, mcps__doc_new(&run->linter->allocator)};
    run->report->strings->out_of_memory |= !judge->arena;
    for (mcpl_kind kind = 0; judge->arena && kind < MCPL_KIND_COUNT; kind++) {
        judge->allow[kind] = mcpl_list_make(judge->arena, run->linter->policies, "allow", kind);
        judge->deny[kind] = mcpl_list_make(judge->arena, run->linter->policies, "deny", kind);
    }
    return judge->arena != NULL;
}

void mcpl_judge_dispose(mcpl_judge *judge)
{
    for (mcpl_kind kind = 0; kind < MCPL_KIND_COUNT; kind++) {
        mcpl_list_dispose(&judge->allow[kind]);
        mcpl_list_dispose(&judge->deny[kind]);
    }
    judge->run->report->strings->out_of_memory |= judge->arena->out_of_memory;
    mcps_doc_release(judge->arena);
}

/* What a shell or a template may fill in. A percent sign and two hex digits are an escape. */
static size_t find_other_variable(mcps_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (mcpu_is_any(text.data[i], "${`") ||
            (text.data[i] == '%' && (mcpu_hex_value(mcpu_byte(text, i + 1)) < 0 ||
                                     mcpu_hex_value(mcpu_byte(text, i + 2)) < 0)))
            return i;
    return SIZE_MAX;
}

mcpl_guess mcpl_guess_text(const mcpl_judge *judge, mcps_str text)
{
    mcpl_guess guess = {text, find_other_variable(text)};
    mcpu_buf out = mcpu_buf_make(&judge->arena->allocator);
    mcps_str rest = text;

    if (guess.first_variable == SIZE_MAX)
        return guess;
    for (mcps__variable found; mcps__next_any_variable(&rest, &found); text = rest) {
        mcpu_put(&out, mcpu_between(text.data, found.whole.data));
        mcpu_put(&out, found.fallback.size ? found.fallback : mcps_cstr("$"));
    }
    mcpu_put(&out, text);
    guess.text = mcps_text(mcps__take_string(judge->arena, &out));
    return guess;
}

bool mcpl_report_if_denied(mcpl_judge *judge, const mcpl_mention *m)
{
    const mcps_value *entry = mcpl_list_find(&judge->deny[m->kind], judge->arena, &m->name);
    mcps_str text = mcps_text(entry);

    if (!entry)
        return false;
    mcpl_report_on(judge->run, &mcpl_verdicts[MCPL_DENIED], m->at,
                   "names %s %s that the policy denies, by `%s` in `deny.%s`",
                   m->kind == MCPL_IMAGES ? "an" : "a", nouns[m->kind],
                   mcps__credential_in_url(text).size ? "***" : mcpl_show(judge->run, text),
                   mcpl_kind_keys[m->kind]);
    mcpl_hint(judge->run, "remove the server, or use another %s", nouns[m->kind]);
    return true;
}

bool mcpl_report_unresolved(mcpl_judge *judge, const mcpl_setting *at, mcpl_kind kind,
                            const char *problem, const char *hint)
{
    for (mcpl_kind any = 0; kind == MCPL_ANY_KIND && any < MCPL_KIND_COUNT; any++)
        kind = judge->allow[any].is_given ? any : kind;
    if (judge->uses_variable_values || kind == MCPL_ANY_KIND || !judge->allow[kind].is_given)
        return false;

    const char *message = mcpl_format(
        judge->run, "%s; under the policy's `allow.%s`, what cannot be resolved is not allowed",
        problem, mcpl_kind_keys[kind]);
    if (at)
        mcpl_report_on(judge->run, &mcpl_verdicts[MCPL_UNRESOLVED], at, "%s", message);
    else
        mcpl_report_offset(judge->run, &mcpl_verdicts[MCPL_UNRESOLVED], 0, "%s", message);
    mcpl_hint(judge->run, "%s", hint);
    return true;
}

/* An address's path may hold a token, so only its host is named. */
static const char *describe(mcpl_run *run, const mcpl_mention *m)
{
    const mcpl_name *name = &m->name;

    if (m->kind == MCPL_PACKAGES && name->place.size)
        return "a package from outside the registry";
    if (m->may_be_secret || mcps__looks_random(name->name) || mcpu_has_any(name->name, " ="))
        return mcpl_format(run, "%s %s", m->kind == MCPL_IMAGES ? "an" : "a", nouns[m->kind]);
    return mcpl_format(run, "the %s `%s%s%s`", nouns[m->kind], mcpl_show(run, name->place),
                       name->place.size ? "/" : "", mcpl_show(run, name->name));
}

bool mcpl_judge_mention(mcpl_judge *judge, const mcpl_mention *m)
{
    mcpl_run *run = judge->run;
    const mcpl_list *allow = &judge->allow[m->kind];

    if (mcpl_report_if_denied(judge, m))
        return true;
    if (!allow->is_given || judge->uses_variable_values)
        return false;
    if (m->has_variable || m->name.is_unclear)
        return mcpl_report_unresolved(
            judge, m->at, m->kind,
            mcpl_format(run, m->has_variable ? "has a variable in its %s" : "names no clear %s",
                        nouns[m->kind]),
            mcpl_format(run, "write the %s out plainly", nouns[m->kind]));
    if (mcpl_list_find(allow, judge->arena, &m->name))
        return false;
    mcpl_report_on(run, &mcpl_verdicts[MCPL_NOT_ALLOWED], m->at,
                   "names %s, which no entry of the policy's `allow.%s` covers", describe(run, m),
                   mcpl_kind_keys[m->kind]);
    mcpl_hint(run, "use an allowed %s, or have this one added to the list", nouns[m->kind]);
    return true;
}

/* To some clients a backslash ends the host, and to others it does not, so both must pass. */
bool mcpl_judge_address(mcpl_judge *judge, const mcpl_setting *at, mcps_str text)
{
    mcpl_guess guess = mcpl_guess_text(judge, text);
    mcpl_mention readings[2];

    for (size_t i = 0; i < 2; i++) {
        size_t end;
        mcpl_name host = mcpl_address_name(judge->arena, guess.text, i ? "/?#" : "/?#\\", &end);

        /* A password with a slash in it is read as a host. */
        readings[i] =
            (mcpl_mention){at, MCPL_HOSTS, host, guess.first_variable <= end,
                           judge->is_in_env_value || mcpu_has(mcpu_from(guess.text, end), "@") ||
                               !mcpu_has(guess.text, "//")};
    }
    return mcpl_report_if_denied(judge, &readings[1]) || mcpl_judge_mention(judge, &readings[0]) ||
           mcpl_judge_mention(judge, &readings[1]);
}
