#include "entry/launcher.h"

#include "util/utf8.h"

/* Real entries wrap three or four deep. */
enum { DEEPEST = 16, LONGEST_COMMAND = 4096 };

typedef struct walker {
    mcps__launch_fn *visit;
    void *user;
    bool guesses;
    size_t depth;
    bool has_given_up;
} walker;

mcps_str mcps__program_name(mcps_str command)
{
    mcps_str name = mcps__base_name(mcpu_trim(command));

    return mcpu_ends_nocase(name, ".exe") || mcpu_ends_nocase(name, ".cmd")
               ? mcpu_slice(name, 0, name.size - strlen(".exe"))
               : name;
}

/* `python3.12` is `python3`. */
static mcps_str name_of(mcps_str program)
{
    mcps_str name = mcps__program_name(program);

    return mcpu_starts(name, "python3.") ? mcpu_before(name, '.') : name;
}

static bool fits(mcps__launch *launch, const mcps__launcher *row)
{
    const mcps__launcher *outer = launch->outer ? launch->outer->launcher : NULL;

    if (!mcpu_in_nocase(launch->name, row->programs) ||
        (row->only_from && !(outer && mcpu_is(mcps_cstr(outer->registry), row->only_from))))
        return false;
    launch->launcher = row;

    mcps__options options = mcps__options_of(launch);
    for (mcps__option option; mcps__next_option(&options, &option);)
        continue;
    launch->verb = options.verb;
    launch->operand = options.operand;
    launch->rest = options.rest;
    return options.awaited.size == 0;
}

static void identify(mcps__launch *launch)
{
    bool may_be_launcher = launch->program.text.size <= LONGEST_COMMAND;
    const mcps__launcher *row;

    for (size_t i = 0; may_be_launcher && (row = mcps__launcher_at(i)) != NULL; i++) {
        if (fits(launch, row)) {
            launch->runs_script = row->scripting
                                      ? mcps__find_option(launch, row->scripting, NULL)
                                      : row->joins && !mcps__find_option(launch, row->direct, NULL);
            return;
        }
    }
    launch->launcher = NULL;
    launch->operand = MCPS__NO_WORD;
}

static bool is_assignment(mcps_str word)
{
    size_t size = mcpu_leading_name(word).size;

    return size && mcpu_byte(word, size) == '=';
}

static void run(walker *w, mcps__launch *launch);

/* What `outer` starts, as far as that follows from `outer`. */
static mcps__launch inside(const mcps__launch *outer, mcps__word program, mcps__words start)
{
    while (is_assignment(program.text) && mcps__next_word(&start, &program))
        continue;
    return (mcps__launch){.outer = outer,
                          .program = program,
                          .name = name_of(program.text),
                          .start = start,
                          .piped_from = outer->piped_from,
                          .is_in_script = outer->is_in_script || outer->runs_script,
                          .is_server = outer->is_server};
}

static void run_words(walker *w, const mcps__launch *outer, mcps__word program, mcps__words start)
{
    mcps__launch launch = inside(outer, program, start);

    run(w, &launch);
}

static void run_script(walker *w, const mcps__launch *outer, mcps__words words)
{
    mcps_str piped_from = {"", 0};

    for (bool goes_on = true; goes_on;) {
        mcps__words start = words;
        mcps_str separator = {"", 0};
        mcps__word program;

        goes_on = mcps__next_command(&words, &separator);
        if (!mcps__next_word(&start, &program))
            continue;

        mcps__launch launch = inside(outer, program, start);
        launch.piped_from = piped_from;
        launch.is_server &= !goes_on && piped_from.size == 0;
        run(w, &launch);
        piped_from = mcpu_is(separator, "|") ? launch.name : mcps_cstr("");
    }
}

/* `C:\Program Files\nodejs\npx.cmd` is one word, and no script. */
static bool is_program_path(mcps_str text)
{
    return mcpu_byte(text, 1) == ':' && mcps__program_name(text).size < mcps__base_name(text).size;
}

static void run_joined(walker *w, const mcps__launch *outer, mcps__word first, mcps__words rest)
{
    if (rest.splits && mcpu_has(first.text, " ")) {
        run_script(w, outer, mcps__script_in(first));
    } else if (rest.splits || is_program_path(first.text)) {
        run_words(w, outer, first, rest);
    } else {
        rest.rest = first;
        rest.splits = true;
        run_script(w, outer, rest);
    }
}

static void run_package(walker *w, const mcps__launch *outer)
{
    mcps__launch launch = inside(outer, outer->operand, outer->rest);
    mcps_package package = {.spec = outer->operand.text};

    if (outer->launcher->read_spec(&package))
        launch.name = package.name;
    run(w, &launch);
}

static bool is_launchers_name(mcps_str word)
{
    mcps_str name = name_of(word);
    const mcps__launcher *row;

    for (size_t i = 0; (row = mcps__launcher_at(i)) != NULL; i++)
        if (mcpu_in_nocase(name, row->programs))
            return true;
    return false;
}

/* `ssh` is a common value too, as in `--transport ssh --host db`. The program has no long option,
 * and needs a command to start a server. */
static bool is_mere_word(const mcps__launch *launch)
{
    mcps__words start = launch->start, rest = launch->rest;
    mcps__word word;

    return launch->launcher->operand == MCPS__OPERAND_PLACE &&
           (!mcps__next_word(&rest, &word) ||
            (mcps__next_word(&start, &word) && mcpu_starts(word.text, "--") && word.text.size > 2));
}

/* Follows the first launcher that fetches, connects or runs a script, as in `timeout 9 npx demo`,
 * `--stdio "npx demo"` or `(npx demo)`. */
static void run_guessed(walker *w, const mcps__launch *outer)
{
    mcps__words rest = outer->start;
    mcps__word word = outer->program;
    size_t tries = 0;

    if (!mcpu_has(word.text, "(") && !mcps__next_word(&rest, &word))
        return;
    do {
        word.text = mcpu_from(word.text, mcpu_span(word.text, "$(`"));
        if (!is_launchers_name(mcpu_before(word.text, ' ')))
            continue;
        w->has_given_up |= ++tries == DEEPEST;

        mcps__words start = mcpu_has(word.text, " ") ? mcps__script_in(word) : rest;
        if (mcpu_has(word.text, " ") && !mcps__next_word(&start, &word))
            continue;

        mcps__launch launch = inside(outer, word, start);
        launch.is_guessed = true;
        identify(&launch);
        if (launch.launcher && mcps__is_word(launch.operand) && !is_mere_word(&launch) &&
            (launch.launcher->registry || launch.launcher->transports || launch.runs_script)) {
            run(w, &launch);
            return;
        }
    } while (tries < DEEPEST && mcps__next_word(&rest, &word));
}

bool mcps__serves_operand(const mcps__launch *launch)
{
    mcps_str operand = launch->operand.text;
    bool may_be_address = mcpu_has_any(operand, "$%") || mcpu_has(mcpu_from(operand, 2), ":");

    return launch->launcher->serves_operand && mcps__is_word(launch->operand) &&
           (launch->launcher->operand != MCPS__OPERAND_ADDRESS || !may_be_address);
}

/* False unless it is a bridge that starts a server of its own. */
static bool run_served(walker *w, const mcps__launch *bridge)
{
    mcps__option option;

    if (!bridge->launcher)
        return false;
    if (mcps__find_option(bridge, bridge->launcher->serving, &option))
        run_script(w, bridge, mcps__script_in(option.value));
    else if (mcps__serves_operand(bridge))
        run_joined(w, bridge, bridge->operand, bridge->rest);
    else
        return false;
    return true;
}

static bool starts_nothing(const mcps__launch *launch)
{
    mcps__operand kind = launch->launcher ? launch->launcher->operand : MCPS__OPERAND_OTHER;

    return !mcps__is_word(launch->operand) ||
           (!launch->runs_script && (kind == MCPS__OPERAND_OTHER || kind >= MCPS__OPERAND_FILE));
}

static void run(walker *w, mcps__launch *launch)
{
    w->has_given_up |= w->depth == DEEPEST;
    if (w->depth == DEEPEST)
        return;
    identify(launch);
    w->visit(w->user, launch);
    if (!launch->launcher || starts_nothing(launch)) {
        w->depth++;
        if (w->guesses && !run_served(w, launch))
            run_guessed(w, launch);
        w->depth--;
        return;
    }

    mcps__operand kind = launch->launcher->operand;
    mcps__word first = launch->operand;
    mcps__words rest = launch->rest;
    bool runs_elsewhere = kind == MCPS__OPERAND_IMAGE || kind == MCPS__OPERAND_PLACE;
    if (runs_elsewhere && !mcps__next_word(&rest, &first))
        return;
    w->depth++;
    if (launch->runs_script && launch->launcher->joins)
        run_joined(w, launch, first, rest);
    else if (launch->runs_script)
        run_script(w, launch, mcps__script_in(first));
    else if (kind == MCPS__OPERAND_PACKAGE)
        run_package(w, launch);
    else
        run_words(w, launch, first, rest);
    w->depth--;
}

void mcps__walk_launches(mcps_str command, const mcps_value *args, mcps__launch_fn *visit,
                         void *user)
{
    mcps__launch launch = {.program = {command, MCPS__COMMAND_WORD},
                           .name = name_of(command),
                           .start = {mcps__is_array(args) ? args : NULL},
                           .piped_from = {"", 0},
                           .is_server = true};

    run(&(walker){visit, user}, &launch);
}

/* `npx -y demo` is a command line, and `/opt/My Tools/demo` a path. */
static bool holds_arguments(mcps_str command)
{
    mcps_str first = mcpu_before(command, ' ');
    mcps_str rest = mcpu_from(command, first.size);

    return rest.size &&
           (!mcpu_has_any(first, "/\\") || !mcpu_has_any(rest, "/\\") || is_launchers_name(first) ||
            mcpu_has_any(command, "\";|") || mcpu_has(rest, " /") || mcpu_has(rest, " ./") ||
            (mcpu_has(rest, " -") && !mcpu_has(rest, " - ")));
}

bool mcps__walk_possible_launches(const mcps_value *line, mcps__launch_fn *visit, void *user)
{
    walker w = {visit, user, true};
    mcps__launch client = {.piped_from = {"", 0}, .is_server = true};
    mcps__words words = {line};
    mcps__word program;

    client.runs_script = words.splits = holds_arguments(mcpu_trim(mcps_text(mcps_at(line, 0))));
    if (words.splits)
        run_script(&w, &client, words);
    else if (mcps__next_word(&words, &program))
        run_words(&w, &client, program, words);
    return !w.has_given_up;
}
