/* Each program that a command line starts. */
#include "rules/policy/line.h"

#include "engine/identity.h"

/* A shell's own words, which start no program. */
#define BUILT_IN "cd pushd export set unset echo true : exit umask chcp"

static void report_unread(mcpl_line *line, mcps__word word, const char *problem)
{
    mcpl_report_unresolved(line->judge, mcpl_place_of(line, word), MCPL_ANY_KIND, problem,
                           "write the server's own command line here");
}

static mcpl_mention command_in(mcpl_line *line, mcps__word word)
{
    mcpl_guess guess = mcpl_guess_text(line->judge, word.text);
    mcps_str written = mcps__base_name(word.text);
    mcpl_mention m = {mcpl_place_of(line, word), MCPL_COMMANDS,
                      mcpl_name_of_kind(line->judge->arena, MCPL_COMMANDS, guess.text)};

    /* In a script, the rest of a password after its `;` is taken for a command. */
    m.may_be_secret = line->launch->is_in_script || mcpl_holds_token(line->judge->run, word.text);
    /* A variable may give the folder, but not the name. */
    m.has_variable = mcpu_has_any(written, "${}%`");
    if (guess.first_variable != SIZE_MAX)
        m.name.path = mcps_cstr("$");
    m.name.is_unclear |= line->launch->is_in_script &&
                         (mcpu_has_any(written, "\"'^*?[(<>!") ||
                          (mcpu_has(word.text, "\\") && !mcpu_has_any(word.text, ":.%")));
    return m;
}

static bool is_listed(const mcpl_judge *judge, const mcpl_mention *m)
{
    return !m->has_variable && !m->name.is_unclear &&
           mcpl_list_find(&judge->allow[MCPL_COMMANDS], judge->arena, &m->name);
}

/* A script may start anything, so it passes only if the policy names it. */
static void judge_script_file(mcpl_line *line, mcps__word word)
{
    mcpl_mention m = command_in(line, word);

    if (!mcpl_report_if_denied(line->judge, &m) && !is_listed(line->judge, &m))
        mcpl_report_unresolved(line->judge, m.at, MCPL_ANY_KIND,
                               "runs a script that is not in this file",
                               "write its command line here, or have it added to `allow.commands`");
}

static void judge_shell(mcpl_line *line)
{
    const mcps__launch *launch = line->launch;
    mcps__words rest = launch->rest;
    mcps__word word = launch->operand;

    if (!mcps__is_word(word)) {
        report_unread(line, launch->program, "runs a script that cannot be read here");
    } else if (launch->runs_script) {
        do {
            if (mcpu_has(word.text, "$(") || mcpu_has(word.text, "<(") ||
                mcpu_has(word.text, ">(") || mcpu_has(word.text, "`"))
                report_unread(line, word, "has a script that uses another command's output");
        } while (launch->launcher->joins && mcps__next_word(&rest, &word));
    } else if (launch->launcher->operand == MCPS__OPERAND_FILE) {
        judge_script_file(line, word);
    }
}

/* True if what it starts is judged in its place. */
static bool judge_launcher(mcpl_line *line)
{
    const mcps__launch *launch = line->launch;
    const mcps__launcher *launcher = launch->launcher;
    bool is_covered = mcpl_judge_fetches(line);
    mcps__option script;

    is_covered |= mcpl_judge_hosts(line);
    if (launch->runs_script || launcher->is_wrapper)
        judge_shell(line);
    if (launcher->registry && !mcps__is_word(launch->operand) &&
        mcps__find_option(launch, launcher->local, &script))
        report_unread(line, script.word, "runs a script that cannot be read here");
    if (launcher->hides_image)
        mcpl_report_unresolved(line->judge, mcpl_place_of(line, launch->verb), MCPL_IMAGES,
                               "uses a container whose image is named elsewhere",
                               "start the image with `run`");
    return is_covered || launcher->is_wrapper;
}

/* False for a package's or an image's program, and the file of `uv run`: `allow.commands` need not
 * list those. */
static bool is_own_command(const mcps__launch *launch)
{
    const mcps__launcher *outer = launch->outer ? launch->outer->launcher : NULL;

    for (const mcps__launch *above = launch->outer; above; above = above->outer)
        if (above->launcher && above->launcher->detaching)
            return false;
    return !outer || outer->is_wrapper || outer->serving || outer->serves_operand ||
           launch->outer->runs_script || launch->is_guessed;
}

/* `./npx` is whatever the project has put there. */
static bool is_in_project(mcps_str path)
{
    return path.size && !mcpu_is_any(path.data[0], "/~$%") && mcpu_byte(path, 1) != ':';
}

/* Outside the project, a `.cmd` is how npm installs a program on Windows. */
static bool is_script_file(const mcps__launch *launch, const mcpl_mention *m)
{
    mcps_str program = launch->program.text;
    mcps_str suffix = mcpu_from(program, mcpu_find_last(program, "."));

    if (launch->launcher)
        return launch->launcher->operand == MCPS__OPERAND_TASK;
    return mcpu_in_nocase(suffix, ".sh .bash .zsh .bat .ps1") ||
           (mcpu_is_nocase(suffix, ".cmd") && is_in_project(m->name.path));
}

static void judge_launch(void *user, const mcps__launch *launch)
{
    mcpl_line *line = user;
    mcpl_judge *judge = line->judge;
    mcps__words rest = launch->start;
    mcps__word script;

    line->launch = launch;

    bool is_covered = launch->launcher && judge_launcher(line);
    mcpl_judge_installer(line);
    mcpl_judge_address_arguments(line);

    mcpl_mention m = command_in(line, launch->program);
    mcps_str name = m.name.name;
    if (mcpl_report_if_denied(judge, &m) || !is_own_command(launch) ||
        (is_covered && !is_in_project(m.name.path)))
        return;
    if (launch->is_in_script && !m.name.path.size &&
        (mcpu_in(name, BUILT_IN) ||
         mcpu_byte(launch->program.text, mcpu_leading_name(launch->program.text).size) == '='))
        return;
    if (launch->is_in_script && mcpu_in(name, ". source") && mcps__next_word(&rest, &script))
        judge_script_file(line, script);
    else if (m.has_variable)
        report_unread(line, launch->program, "has a variable in its command");
    else if (m.name.is_unclear || mcpu_in(name, "eval iex invoke-expression"))
        report_unread(line, launch->program, "runs a command that cannot be read here");
    else if (is_script_file(launch, &m))
        judge_script_file(line, launch->program);
    else
        mcpl_judge_mention(judge, &m);
}

static void add_words(mcpu_buf *words, const mcps_value *value)
{
    for (size_t i = 0; i < mcpl_item_count(value); i++)
        MCPU_PUSH(words, mcps__ref, mcpl_item_at(value, i));
}

void mcpl_judge_command(mcpl_judge *judge, const mcpl_setting *command, const mcpl_setting *args)
{
    const mcps_value *value = mcpl_judged_value(judge, command);
    mcpu_buf words = mcpu_buf_make(&judge->arena->allocator);

    /* Zed's earlier form. */
    if (mcps__is_object(value)) {
        mcpl_setting path = mcps__setting_get(command, "path");
        mcpl_setting own = mcps__setting_get(command, "args");

        mcpl_judge_command(judge, &path, &own);
        return;
    }
    if (!mcps__is_truthy(value))
        return;
    add_words(&words, value);
    if (mcps__is_array(args->written))
        add_words(&words, mcpl_judged_value(judge, args));

    mcpl_line line = {judge, command, args, mcps__take_array(judge->arena, &words)};
    size_t first = mcpl_report_count(judge->run->report);
    if (line.words && !mcps__walk_possible_launches(line.words, judge_launch, &line))
        mcpl_report_unresolved(judge, command, MCPL_ANY_KIND, "wraps too many programs",
                               "write the server's own command line here");
    /* Any word may change what such a line runs. */
    mcpl_tie_findings(judge->run, first, &mcpl_verdicts[MCPL_UNRESOLVED], line.words);
}
