#include "lsp/framing.h"

#include "util/encoding.h"

/* Only this many bytes from the end of a header's line are kept. */
enum { KEPT_OF_LINE = 256 };

void mcpl_framer_reset(mcpl_framer *framer)
{
    mcpu_buf_dispose(&framer->held);
    *framer = (mcpl_framer){framer->held};
}

static void read_length(mcpl_framer *framer, mcps_str digits)
{
    uint64_t length = 0;

    for (size_t i = 0; i < digits.size && length <= MCPS_MAX_DUMP_BYTES; i++)
        length = length * 10 + (uint64_t)(digits.data[i] - '0');
    framer->has_length = length <= MCPS_MAX_DUMP_BYTES;
    framer->length = (size_t)length;
    if (!framer->has_length)
        framer->fault = "the message is larger than the limit of 256 MiB";
}

/* After a bad header the length of the body is unknown, so the body is read as a line, with the
 * next message's first field stuck to its end. To find that field, only the end of a name is
 * compared. */
static void read_field(mcpl_framer *framer, mcps_str line)
{
    size_t colon = mcpu_find_last(line, ":");
    mcps_str name = mcpu_slice(line, 0, colon);
    mcps_str value = mcpu_trim_ascii(mcpu_from(line, colon + 1));

    framer->has_header = true;
    if (mcpu_ends_nocase(name, "content-length") && !mcpu_ends_nocase(name, "-content-length") &&
        value.size && mcpu_span(value, MCPU_DIGITS) == value.size)
        read_length(framer, value);
    else if (mcpu_ends_nocase(name, "content-type") && mcpu_has_nocase(value, "charset=") &&
             !mcpu_has_nocase(value, "utf-8") && !mcpu_has_nocase(value, "utf8"))
        framer->fault = "the charset must be utf-8";
}

/* True once a line is whole. */
static bool take_line(mcpu_buf *held, mcps_str *input)
{
    mcps_str part = mcpu_before(*input, '\n');
    bool is_whole = part.size < input->size;

    mcpu_put(held, part);
    *input = mcpu_from(*input, part.size + 1);
    if (held->size > KEPT_OF_LINE) {
        memmove(held->data, held->data + held->size - KEPT_OF_LINE, KEPT_OF_LINE);
        mcpu_truncate(held, KEPT_OF_LINE);
    }
    return is_whole;
}

bool mcpl_framer_take(mcpl_framer *framer, mcps_str *input)
{
    mcpu_buf *held = &framer->held;

    while (!framer->is_in_body) {
        if (!take_line(held, input) || held->status != MCPS_OK)
            return false;

        mcps_str line = mcpu_trim_ascii(mcpu_buf_text(held));
        if (line.size) {
            read_field(framer, line);
        } else if (framer->has_length) {
            framer->is_in_body = true;
        } else if (framer->has_header) {
            framer->fault =
                framer->fault ? framer->fault : "the header has no valid Content-Length";
            return true;
        }
        mcpu_truncate(held, 0);
    }

    mcps_str part = mcpu_slice(*input, 0, framer->length - held->size);
    mcpu_put(held, part);
    *input = mcpu_from(*input, part.size);
    return held->size == framer->length && held->status == MCPS_OK;
}
