/* Programs that fetch packages in ways that the launchers' table does not follow. */
#include "rules/policy/line.h"

static const struct {
    const char *programs;
    const char *leading; /* words that may come first */
    const char *signs;   /* globs, of which one must fit the next word that is no option */
} installers[] = {
    {"npm pnpm yarn bun", "global", "i install add create init"},
    {"deno", "", "x install add npm:* jsr:* http://* https://*"},
    {"pip pip3 pipx uv poetry", "pip tool", "install add"},
    {"python python3 py", "pip pipx uv", "install"},
    {"go", "run", "install get *.*/*@*"},
    {"cargo gem brew apt apt-get apk conda", "", "install add exec"},
    {"dotnet", "tool", "install exec dnx"},
    {"dnx jbang", "", "*"},
};

/* Leaves `words` at the sign, which may itself be the package. */
static bool find_sign(mcps__words *words, const char *leading, const char *signs)
{
    mcps__words rest = *words;

    for (mcps__word word; mcps__next_word(&rest, &word); *words = rest)
        if (!mcpu_starts(word.text, "-") && !mcpu_in(word.text, leading))
            return mcpl_matches_any(signs, word.text);
    return false;
}

static bool report_denied_words(mcpl_line *line, mcps__words words)
{
    bool is_denied = false;

    for (mcps__word word; mcps__next_word(&words, &word);) {
        mcpl_mention m = {mcpl_place_of(line, word), MCPL_PACKAGES,
                          mcpl_name_of_kind(line->judge->arena, MCPL_PACKAGES, word.text)};

        is_denied |= !mcpu_starts(word.text, "-") && mcpl_report_if_denied(line->judge, &m);
    }
    return is_denied;
}

void mcpl_judge_installer(mcpl_line *line)
{
    const mcps__launch *launch = line->launch;
    const mcps__launcher *launcher = launch->launcher;

    if (launcher && (launcher->registry || launcher->operand == MCPS__OPERAND_TASK ||
                     launcher->operand == MCPS__OPERAND_PROGRAM))
        return;
    for (size_t i = 0; i < MCPU_COUNT(installers); i++) {
        mcps__words words = launch->start;

        if (mcpu_in_nocase(launch->name, installers[i].programs) &&
            find_sign(&words, installers[i].leading, installers[i].signs) &&
            !report_denied_words(line, words))
            mcpl_report_unresolved(
                line->judge, mcpl_place_of(line, launch->program), MCPL_PACKAGES,
                "fetches packages in a way that cannot be checked",
                "install them beforehand, or start the server with `npx` or `uvx`");
    }
}
