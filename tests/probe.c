/* Gives the Python tests the library's answers, to compare with other implementations'.
 * Reads a JSON array of inputs, and writes one line of JSON for each. */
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
