/* Gives the Python tests the library's answers, to compare with other implementations'.
 * Reads a JSON array of inputs, and writes one line of JSON for each. */
#include "read/text.h"
#include "read/toml.h"
#include "system.h"
#include "write/json_write.h"

#include <mcpschema.h>

/* Every value as [kind, content], so that no type is lost on the way. */
static void put_tagged(mcps__buf *out, const mcps_value *value)
{
    mcps__putf(out, "[%d,", (int)mcps_kind_of(value));
    if (mcps__is_container(value)) {
        mcps__putc(out, '[');
        for (size_t i = 0; i < mcps_count(value); i++) {
            mcps__puts(out, i ? "," : "");
            if (mcps__is_object(value)) {
                put_tagged(out, mcps_key_at(value, i));
                mcps__putc(out, ',');
            }
            put_tagged(out, mcps_at(value, i));
        }
        mcps__putc(out, ']');
    } else {
        mcps__put_json_string(out, mcps_text(value), true);
    }
    mcps__putc(out, ']');
}

/* The source of every key and value, in the order of put_tagged(). */
static void put_spans(mcps__buf *out, const mcps_value *value)
{
    mcps__put_json_string(out, value->span, true);
    for (size_t i = 0; i < mcps_count(value); i++) {
        mcps__putc(out, ',');
        if (mcps__is_object(value)) {
            put_spans(out, mcps_key_at(value, i));
            mcps__putc(out, ',');
        }
        put_spans(out, mcps_at(value, i));
    }
}

static void put_error(mcps__buf *out, const mcps_error *error)
{
    mcps__putf(out, "{\"line\":%zu,\"column\":%zu,\"message\":", (size_t)error->position.line,
               (size_t)error->position.column);
    mcps__put_json_string(out, mcps_cstr(error->message), true);
    mcps__puts(out, ",\"hint\":");
    mcps__put_json_string(out, mcps_cstr(error->hint), true);
    mcps__putc(out, '}');
}

static void answer_toml(mcps__buf *out, mcps_str text, bool spans)
{
    mcps_doc *doc;
    const mcps_value *root = NULL;
    mcps_error error;
    mcps_status status = mcps__open_text(&doc, text, 0, MCPS_MAX_CONFIG_BYTES, NULL, &error);

    if (status == MCPS_OK) {
        status = mcps__parse_toml(doc, &root, &error);
        status = mcps__finish_read(&doc, doc, root, status, &error);
    }
    if (status != MCPS_OK) {
        put_error(out, &error);
    } else if (spans) {
        mcps__putc(out, '[');
        put_spans(out, root);
        mcps__putc(out, ']');
    } else {
        put_tagged(out, root);
    }
    mcps_doc_release(doc);
}

static void answer(mcps__buf *out, mcps_str mode, const mcps_value *input)
{
    mcps_doc *doc = NULL;

    if (mcps__is(mode, "glob")) {
        mcps__puts(out,
                   mcps_name_matches(mcps_text(mcps_at(input, 0)), mcps_text(mcps_at(input, 1)))
                       ? "true"
                       : "false");
        return;
    }
    if (mcps__in(mode, "toml toml-spans")) {
        answer_toml(out, mcps_text(input), mcps__is(mode, "toml-spans"));
        return;
    }
    if (mcps__is(mode, "yaml"))
        mcps_read_yaml(&doc, mcps_text(input), 0, NULL, NULL);
    else if (mcps__is(mode, "dotenv"))
        mcps_read_dotenv(&doc, mcps_text(input), NULL, NULL, NULL);
    if (doc)
        put_tagged(out, mcps_doc_root(doc));
    else
        mcps__puts(out, "null");
    mcps_doc_release(doc);
}

int main(int argc, char **argv)
{
    mcps__buf bytes = mcps__buf_make(NULL);
    mcps__buf out = mcps__buf_over(mcpl_stream_sink(stdout), NULL);
    mcps_doc *inputs = NULL;
    bool usable = argc == 2 && mcpl_read_file(&bytes, "-", MCPS_MAX_DUMP_BYTES) == 0 &&
                  mcps_read_json(&inputs, mcps__buf_text(&bytes), 0, NULL, NULL) == MCPS_OK;

    for (size_t i = 0; i < mcps_count(mcps_doc_root(inputs)); i++) {
        answer(&out, mcps_cstr(argv[1]), mcps_at(mcps_doc_root(inputs), i));
        mcps__putc(&out, '\n');
    }
    mcps_doc_release(inputs);
    mcps__buf_dispose(&bytes);
    return mcps__buf_finish(&out) == MCPS_OK && usable ? 0 : 1;
}
