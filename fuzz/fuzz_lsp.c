/* The language server. An input is tried as a stream of frames, as one message to a line, and as a
 * document in which to ask at random places. */
#include "support.h"

#include "lsp/lsp.h"
#include "write/json_write.h"

#include <errno.h>
#include <stdlib.h>

#define INITIALIZE "{\"id\":0,\"method\":\"initialize\"}"

static int read_nothing(void *user, const char *path, const mcps_sink *sink)
{
    (void)user, (void)path, (void)sink;
    return ENOENT;
}

/* Every frame must be whole and hold one JSON-RPC message. Returns how many are responses. */
static size_t count_responses(mcps_str rest)
{
    size_t count = 0;

    while (rest.size) {
        char *end;
        mcps_doc *doc;

        REQUIRE(mcpu_starts(rest, "Content-Length: "));

        size_t size = strtoul(rest.data + strlen("Content-Length: "), &end, 10);
        rest = mcpu_from(rest, (size_t)(end - rest.data));
        REQUIRE(mcpu_starts(rest, "\r\n\r\n") && rest.size >= size + 4);
        REQUIRE(mcps_read_json(&doc, mcpu_slice(rest, 4, size + 4), 0, NULL, NULL) == MCPS_OK);

        const mcps_value *root = doc->root;
        REQUIRE(!!mcps_get(root, "method") + !!mcps_get(root, "result") +
                    !!mcps_get(root, "error") ==
                1);
        count += !mcps_get(root, "method");
        mcps_doc_release(doc);
        rest = mcpu_from(rest, size + 4);
    }
    return count;
}

/* `chance`, if given, cuts the input into pieces. */
static void serve(mcpu_buf *out, mcps_str input, mcpl_random *chance)
{
    static const mcpu_command command = {"", .groups = {{NULL, mcpl_variable_options}}};
    static const mcpu_command *const commands[] = {&command, NULL};
    mcpu_arguments arguments = {0};
    mcpl_lsp server;

    REQUIRE(mcpu_parse(&arguments, &(mcpu_program){.commands = commands},
                       (const char *[]){"--no-env", NULL}) == MCPU_RUN_COMMAND);
    REQUIRE(mcpl_lsp_start(&server, out, &arguments, (mcpl_files){read_nothing}, (mcpl_observer){0},
                           NULL));
    while (input.size) {
        mcps_str piece =
            mcpu_slice(input, 0, chance ? 1 + mcpl_random_below(chance, 40) : SIZE_MAX);

        REQUIRE(mcpl_lsp_feed(&server, piece) == MCPS_OK);
        input = mcpu_from(input, piece.size);
    }
    mcpl_lsp_dispose(&server);
    mcpu_arguments_dispose(&arguments);
}

static void put_frame(mcpu_buf *stream, mcps_str body)
{
    mcpu_putf(stream, "Content-Length: %zu\r\n\r\n", body.size);
    mcpu_put(stream, body);
}

static void try_as_messages(mcps_str input, mcpl_random *chance)
{
    mcpu_buf stream = {0};
    mcpu_buf whole = {0};
    mcpu_buf pieced = {0};
    mcps_str rest = input;

    if (mcpu_has_nocase(input, "content-length"))
        mcpu_put(&stream, input);
    else
        for (mcps_str line; mcpu_next_word(&rest, "\n", &line);)
            put_frame(&stream, line);
    serve(&whole, mcpu_buf_text(&stream), NULL);
    serve(&pieced, mcpu_buf_text(&stream), chance);
    count_responses(mcpu_buf_text(&whole));
    REQUIRE(mcpu_same(mcpu_buf_text(&whole), mcpu_buf_text(&pieced)));
    mcpu_buf_dispose(&stream);
    mcpu_buf_dispose(&whole);
    mcpu_buf_dispose(&pieced);
}

static void try_as_document(mcps_str input, mcpl_random *chance)
{
    static const char *const names[] = {".mcp.json",
                                        ".vscode/mcp.json",
                                        ".hermes/config.yaml",
                                        ".continue/config.yaml",
                                        ".codex/config.toml",
                                        ".vibe/config.toml",
                                        "a.json",
                                        "a.yaml",
                                        "a.toml"};
    static const char *const methods[] = {"completion", "completion", "hover", "codeAction"};
    const char *name = names[mcpl_random_below(chance, MCPU_COUNT(names))];
    mcpu_buf stream = {0};
    mcpu_buf body = {0};
    mcpu_buf out = {0};
    size_t lines = 1;

    for (size_t i = 0; i < input.size; i++)
        lines += input.data[i] == '\n';
    put_frame(&stream, mcps_cstr(INITIALIZE));
    mcpu_putf(&body,
              "{\"method\":\"textDocument/didOpen\",\"params\":{\"textDocument\":{"
              "\"uri\":\"file:///%s\",\"text\":",
              name);
    mcps__put_json_string(&body, input, false);
    mcpu_puts(&body, "}}}");
    put_frame(&stream, mcpu_buf_text(&body));
    for (size_t i = 0; i < MCPU_COUNT(methods); i++) {
        size_t line = mcpl_random_below(chance, lines);

        mcpu_truncate(&body, 0);
        mcpu_putf(&body,
                  "{\"id\":1,\"method\":\"textDocument/%s\",\"params\":{\"textDocument\":{"
                  "\"uri\":\"file:///%s\"},\"position\":{\"line\":%zu,\"character\":%zu}}}",
                  methods[i], name, line, (size_t)mcpl_random_below(chance, 40));
        put_frame(&stream, mcpu_buf_text(&body));
    }
    serve(&out, mcpu_buf_text(&stream), NULL);
    REQUIRE(count_responses(mcpu_buf_text(&out)) == 1 + MCPU_COUNT(methods));
    REQUIRE(!mcpu_has(mcpu_buf_text(&out), "\"error\":{\"code\""));
    mcpu_buf_dispose(&stream);
    mcpu_buf_dispose(&body);
    mcpu_buf_dispose(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mcps_str input = fuzz_text(data, size);
    mcpl_random chance = fuzz_random(input);

    try_as_messages(input, &chance);
    try_as_document(input, &chance);
    return 0;
}
