/* What a launcher fetches anew at each start. */
#include "rules/launch/rules.h"

enum { UNPINNED_PACKAGE };

static const mcpl_rule rules[] = {
    [UNPINNED_PACKAGE] = {"unpinned-package", MCPL_NOTE,
                          "a package, a repository or an image has no exact version",
                          "Whatever was published last then runs with your credentials, and "
                          "teammates get different versions. A tag such as `@latest`, a range, a "
                          "branch and an image with no tag count as unpinned.",
                          MCPL_DEMO "command: npx\n    args: [-y, demo-mcp]\n",
                          MCPL_DEMO "command: npx\n    args: [-y, demo-mcp@1.2.3]\n",
                          .effect = MCPS__HARMLESS},
};

static bool is_repository(mcps_str spec)
{
    return mcpu_has(spec, "git+") || mcpu_starts(spec, "github:") || mcpu_starts(spec, "gitlab:");
}

/* A commit or a version's tag has a digit, and a branch mostly has none. */
static bool names_revision(mcps_str spec)
{
    mcps_str path =
        mcpu_before(mcpu_from(spec, mcpu_find(spec, mcps_cstr("://")) + strlen("://")), '?');
    mcps_str last = mcpu_from(path, mcpu_find_any(path, "/"));
    mcps_str revision = mcpu_before(mcpu_from(last, mcpu_find_any(last, "@#") + 1), '#');

    return mcpu_has_any(last, "@#") && !mcpu_has(revision, "=") &&
           mcpu_has_any(revision, "0123456789");
}

static bool is_loose(const mcps_package *package)
{
    return package->registry ? package->version.size == 0
                             : is_repository(package->spec) && !names_revision(package->spec);
}

/* Keeps the first that runs and has no exact version. A variable may hold one. */
static void note_unpinned(void *first, const mcps_package *package)
{
    if (!((mcps_package *)first)->launcher && is_loose(package) && !package->is_extra &&
        !package->is_held && !mcpu_has_any(package->spec, "${%"))
        *(mcps_package *)first = *package;
}

static bool seems_to_hold_path(mcps_str variable)
{
    static const char *const signs[] = {"folder", "root", "dir",    "path",
                                        "pwd",    "home", "script", "file"};

    for (size_t i = 0; i < MCPU_COUNT(signs); i++)
        if (mcpu_has_nocase(variable, signs[i]))
            return true;
    return false;
}

/* For a spec whose last name has a variable. */
static bool leaves_version_to_variable(mcps_str spec)
{
    mcps_str last = mcps__base_name(spec);
    mcps_str before = mcpu_slice(last, 0, mcpu_find_any(last, "${%"));
    mcps_str after = mcpu_from(last, mcpu_find_last(last, "}%") + 1);
    bool ends_with_version =
        mcpu_has_any(after, "@=:") && mcpu_has_any(after, "0123456789") && !mcpu_has(after, "$");

    return mcpu_has_any(before, "@=:") ||
           (!ends_with_version && !seems_to_hold_path(mcpu_from(last, before.size)));
}

static void note_not_surely_pinned(void *first, const mcps_package *package)
{
    if (!((mcps_package *)first)->launcher && !package->is_held &&
        (mcpu_has_any(mcps__base_name(package->spec), "${%")
             ? leaves_version_to_variable(package->spec)
             : is_loose(package)))
        *(mcps_package *)first = *package;
}

bool mcpl_find_unpinned(mcps_package *out, const mcps__launch *launch, bool is_strict)
{
    *out = (mcps_package){0};
    mcps__find_specs(launch, is_strict ? note_not_surely_pinned : note_unpinned, out);
    return out->launcher != NULL;
}

static bool is_from_repository(const mcps_package *package)
{
    return !package->registry && is_repository(package->spec);
}

const char *mcpl_fetched_noun(const mcps__launch *launch, const mcps_package *package)
{
    return is_from_repository(package)                        ? "a repository"
           : launch->launcher->operand == MCPS__OPERAND_IMAGE ? "an image"
                                                              : "a package";
}

void mcpl_hint_pin(mcpl_run *run, const mcps__launch *launch, const mcps_package *package)
{
    bool is_image = launch->launcher->operand == MCPS__OPERAND_IMAGE;
    bool is_npm = strcmp(launch->launcher->registry, "npm") == 0;

    if (!is_from_repository(package))
        mcpl_hint(run, "pin it, as in `name%s1.2.3`", is_image ? ":" : is_npm ? "@" : "==");
    else
        mcpl_hint(run, "end it with `%s` and a commit or a version's tag", is_npm ? "#" : "@");
}

static void check_launch(mcpl_run *run, const mcps__launch *launch)
{
    mcps_package found;

    /* A policy that requires pins has a finding of its own. */
    if (mcpl_policy_says(run->linter, "require-pinned") ||
        !mcpl_find_unpinned(&found, launch, false))
        return;
    mcpl_report_word(run, &rules[UNPINNED_PACKAGE], (mcps__word){found.spec, found.argument},
                     "names %s with no exact version; %s runs whichever one `%s` finds",
                     mcpl_fetched_noun(launch, &found), run->client, found.launcher);
    mcpl_hint_pin(run, launch, &found);
}

const mcpl_family mcpl_pin_rules = {rules, MCPU_COUNT(rules), .check_launch = check_launch};
