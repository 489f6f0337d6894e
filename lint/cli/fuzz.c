/* mcp-lint fuzz */
#include "cli.h"

#include "base/number.h"
#include "base/sha256.h"
#include "fuzz/command.h"
#include "fuzz/grammar.h"
#include "fuzz/mutate.h"
#include "fuzz/sound.h"
#include "util/terminal.h"

#include <inttypes.h>

enum { DEFAULT_COUNT = 300, DEFAULT_SECONDS = 5, MOST_SECONDS = 86400, LONGEST_SHOWN = 1000 };

typedef struct campaign {
    cli *c;
    mcps_doc *doc; /* what outlasts one dump */
    const mcps_value *seeds;
    cli_files seed_files;
    uint64_t seed;
    uint64_t count;
    uint64_t done;
    mcpl_command command;
    mcpu_buf known; /* of mcpl_failure */
    bool stopped;
    mcpl_json_list *list; /* NULL for text */
} campaign;

static uint64_t whole_number(cli *c, const char *option, const char *name, uint64_t least,
                             uint64_t fallback)
{
    const char *text = cli_value(c, option);
    const char *at = text;
    uint64_t number = 0;

    if (!text)
        return fallback;
    for (; mcpu_is_digit(*at) && number <= (UINT64_MAX - (uint64_t)(*at - '0')) / 10; at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (at == text || *at || number < least)
        cli_usage_error(c, "%s takes a whole number from %" PRIu64 " to 2^64-1, not '%s'", name,
                        least, text);
    return number;
}

static int64_t time_limit(cli *c)
{
    const char *text = cli_value(c, "--timeout");
    double seconds = DEFAULT_SECONDS;

    if (!text || (mcps__parse_float(mcps_cstr(text), &seconds) && seconds >= 0.001 &&
                  seconds <= MOST_SECONDS))
        return (int64_t)(seconds * 1000);
    cli_usage_error(c, "--timeout takes from 0.001 to %d seconds, not '%s'", MOST_SECONDS, text);
    return 0;
}

/* A copy in MCP's own form, whichever the dump has. */
static const mcps_value *copy_tool(mcps_doc *doc, const mcps_value *tool)
{
    if (!mcps_get(tool, "inputSchema") && mcps_tool_schema(tool))
        tool = mcps__with(doc, mcps__with(doc, &mcps__empty_object, "name", mcps_tool_name(tool)),
                          "inputSchema", mcps_tool_schema(tool));
    return mcpl_generate_value(doc, NULL, "@X", tool);
}

static void add_seeds(campaign *run, mcpu_buf *seeds, cli_dump *input)
{
    size_t left_out = 0;

    for (size_t i = 0; i < mcps_dump_count(input->dump); i++) {
        mcps_doc *tool;

        run->doc->out_of_memory |= mcps_dump_tool(&tool, input->dump, i, NULL) == MCPS_ERR_NOMEM;

        const mcps_value *copy = tool ? copy_tool(run->doc, tool->root) : NULL;
        if (mcpl_is_sound_tool(run->doc, copy))
            MCPU_PUSH(seeds, mcps__ref, copy);
        else
            left_out++;
        mcps_doc_release(tool);
    }
    if (left_out && !run->doc->out_of_memory)
        cli_say(run->c, CLI_CLEAN, "%s: warning: left out %zu of %zu tools, as not valid",
                input->path, left_out, mcps_dump_count(input->dump));
}

static void read_seeds(campaign *run)
{
    mcpu_buf seeds = mcpu_buf_make(NULL);
    size_t cursor = 0;

    for (const char *path; (path = cli_operand(run->c, cursor++)) != NULL;) {
        cli_dump input = {.path = path};

        cli_files_add(run->c, &run->seed_files, path, MCPL_READ);
        if (cli_open_dump(run->c, &input))
            add_seeds(run, &seeds, &input);
        else
            cli_raise(run->c, CLI_CANNOT_RUN);
        cli_close_dump(&input);
    }
    run->seeds = mcps__take_array(run->doc, &seeds);
}

/* Writes a file whose name `path` ends with; `directory` may be NULL. */
static bool save(cli *c, const char *directory, mcpu_buf *path, mcpu_buf *content)
{
    int error = directory ? mcpl_make_directories(directory) : 0;

    if (error)
        cli_say(c, CLI_CANNOT_RUN, "mcp-lint: cannot make the directory %s: %s", directory,
                strerror(error));
    mcpu_buf_fail(content, path->status);
    return !error && cli_write(c, mcpu_buf_cstr(path), content, (mcps_str){0});
}

static mcpu_buf path_in(const char *directory)
{
    mcpu_buf path = mcpu_buf_make(NULL);

    mcpl_put_folder(&path, mcps_cstr(directory));
    return path;
}

static void emit(campaign *run, const char *directory, const mcps_value *dump)
{
    mcpu_buf path = path_in(directory);
    mcpu_buf content = mcpu_buf_make(NULL);

    mcpu_putf(&path, "dump-%06" PRIu64 ".json", run->done);
    mcpl_put_fuzzed_dump(&content, dump);

    const char *seed = cli_files_find(run->c, &run->seed_files, mcpu_buf_cstr(&path), MCPL_WRITTEN);
    if (seed)
        cli_say(run->c, CLI_CANNOT_RUN, "mcp-lint: --emit would replace the dump %s", seed);
    else
        save(run->c, directory, &path, &content);
    mcpu_buf_dispose(&content);
    mcpu_buf_dispose(&path);
}

static void put_line(mcpu_buf *out, const char *label, mcps_str text)
{
    mcpu_puts(out, label);
    mcpu_put_printable(out, text);
    mcpu_putc(out, '\n');
}

static void print_failure(campaign *run, const mcpl_attempt *shrunk, mcps_str path,
                          mcps_str content)
{
    const mcpl_failure *failure = shrunk->failures;
    mcpu_buf *out = &run->c->out;

    if (run->list) {
        mcpl_json_list_take(run->list,
                            json_pack("{s:s,s:o,s:o,s:o}", "kind", mcpl_failure_name(failure->kind),
                                      "file", mcpl_json_text(path), "message",
                                      mcpl_json_text(mcps_cstr(failure->message)), "stderr",
                                      mcpl_json_text(shrunk->last_words)));
        return;
    }
    mcpu_put_printable(out, path);
    mcpu_putf(out, ": %s", mcpl_failure_name(failure->kind));
    put_line(out, ": ", mcps_cstr(failure->message));
    if (content.size <= LONGEST_SHOWN)
        put_line(out, "  input:  ", mcpu_slice(content, 0, content.size - 1));
    if (shrunk->last_words.size)
        put_line(out, "  stderr: ", shrunk->last_words);
    cli_flush(run->c);
}

static void report(campaign *run, const mcpl_attempt *shrunk)
{
    const char *directory = cli_value(run->c, "--output");
    mcpu_buf path = path_in(directory);
    mcpu_buf content = mcpu_buf_make(NULL);
    char hex[MCPS_FINGERPRINT_SIZE];

    mcpl_put_fuzzed_dump(&content, shrunk->dump);
    mcps__sha256_hex(hex, mcpu_buf_text(&content));
    mcpu_putf(&path, "%s-%.8s.json", mcpl_failure_name(shrunk->failures->kind), hex);
    save(run->c, directory, &path, &content);
    print_failure(run, shrunk, mcpu_buf_text(&path), mcpu_buf_text(&content));
    cli_raise(run->c, CLI_FINDINGS);
    mcpu_buf_dispose(&content);
    mcpu_buf_dispose(&path);
}

static bool is_known(const campaign *run, const mcpl_failure *failure)
{
    for (size_t i = 0; i < MCPU_LENGTH(&run->known, mcpl_failure); i++)
        if (mcpl_same_failure(&MCPU_ITEMS(&run->known, mcpl_failure)[i], failure))
            return true;
    return false;
}

static void try_dump(campaign *run, mcps_doc *doc, const mcps_value *dump)
{
    mcpl_attempt attempt = mcpl_try_dump(doc, &run->command, dump);

    for (size_t i = 0; i < attempt.failure_count; i++) {
        const mcpl_failure *failure = &attempt.failures[i];

        if (is_known(run, failure))
            continue;

        mcpl_attempt shrunk = mcpl_shrink_failure(doc, &run->command, &attempt, failure);
        if (doc->out_of_memory)
            return;
        report(run, &shrunk);
        MCPU_PUSH(&run->known, mcpl_failure,
                  {failure->kind, mcps__copy(run->doc, mcps_cstr(failure->cause)).data});
        /* Every later hang would cost the whole time limit, and tell nothing new. */
        run->stopped |= failure->kind == MCPL_HANG;
    }
    if (run->command.error)
        cli_say(run->c, CLI_CANNOT_RUN, "mcp-lint: cannot run %s: %s", run->command.argv[0],
                strerror(run->command.error));
}

static void run_dumps(campaign *run)
{
    const char *directory = cli_value(run->c, "--emit");
    mcpl_random rng = {run->seed};

    while (run->done < run->count && !run->stopped && run->c->exit != CLI_CANNOT_RUN &&
           !run->doc->out_of_memory) {
        mcps_doc *doc = mcps__doc_derive(run->doc);
        const mcps_value *dump = doc ? mcpl_generate_dump(doc, &rng, run->seeds) : NULL;

        run->done++;
        if (dump && directory)
            emit(run, directory, dump);
        if (dump && run->command.argv)
            try_dump(run, doc, dump);
        run->doc->out_of_memory |= !doc || doc->out_of_memory || run->known.status != MCPS_OK;
        mcps_doc_release(doc);
    }
}

static void print_summary(campaign *run)
{
    mcpu_buf *out = &run->c->out;
    size_t failures = MCPU_LENGTH(&run->known, mcpl_failure);

    if (run->list) {
        mcpu_putf(out, "%s], \"seed\": %" PRIu64 ", \"dumps\": %" PRIu64 "}\n",
                  run->list->count ? "\n" : "", run->seed, run->done);
    } else if (run->c->exit != CLI_CANNOT_RUN) {
        mcpu_putf(out, "%" PRIu64 " dump%s from seed %" PRIu64, run->done,
                  run->done == 1 ? "" : "s", run->seed);
        if (run->command.argv)
            mcpu_putf(out, ", %zu failure%s", failures, failures == 1 ? "" : "s");
        mcpu_puts(out, run->stopped ? "; stopped at the hang\n" : "\n");
    }
}

void cli_fuzz(cli *c)
{
    campaign run = {.c = c,
                    .seed_files = cli_files_make(),
                    .command = {c->arguments.program},
                    .known = mcpu_buf_make(NULL)};
    bool as_json = cli_wants_json(c);
    mcpl_json_list list;

    run.seed = whole_number(c, "--seed", "--seed", 0, 1);
    run.count = whole_number(c, "--count", "--count", 1, DEFAULT_COUNT);
    run.command.most_milliseconds = time_limit(c);
    if (c->arguments.program ? !c->arguments.program[0] : !cli_value(c, "--emit"))
        cli_usage_error(c, "fuzz needs a COMMAND after --, or --emit DIR");
    if (c->exit != CLI_CLEAN)
        return;
    run.doc = mcps__doc_new(NULL);
    if (run.doc)
        read_seeds(&run);
    if (run.doc && c->exit == CLI_CLEAN) {
        if (as_json) {
            list = mcpl_json_list_open(&c->out, "{\"failures\": [");
            run.list = &list;
        }
        run_dumps(&run);
        print_summary(&run);
    }
    if (!run.doc || run.doc->out_of_memory)
        cli_say_failure(c, CLI_CANNOT_RUN, "fuzz", MCPS_ERR_NOMEM, NULL);
    cli_files_dispose(&run.seed_files);
    mcpu_buf_dispose(&run.known);
    mcps_doc_release(run.doc);
}
