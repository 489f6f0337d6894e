#include "result/resource_name.h"

#include "base/encoding.h"
#include "result/media.h"

enum { MAX_EXTENSION = 12 };

static mcps_str path_of(mcps_str uri)
{
    mcps_str rest = mcpc__before(mcpc__before(uri, '#'), '?');
    size_t scheme = mcpc__before(rest, ':').size;

    if (scheme < mcpc__before(rest, '/').size)
        rest = mcpc__from(rest, scheme + 1);
    if (!mcpc__starts(rest, "//"))
        return rest;
    rest = mcpc__from(rest, 2);
    return mcpc__from(rest, mcpc__before(rest, '/').size);
}

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c = (char)(c | 0x20);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Decoding comes first, so that an encoded slash separates too. */
static void put_last_segment(mcpc__buf *buf, mcps_str path)
{
    for (size_t i = 0; i < path.size; i++) {
        int byte = (unsigned char)path.data[i];

        if (byte == '%' && i + 2 < path.size && hex_digit(path.data[i + 1]) >= 0 &&
            hex_digit(path.data[i + 2]) >= 0) {
            byte = hex_digit(path.data[i + 1]) * 16 + hex_digit(path.data[i + 2]);
            i += 2;
        }
        if (byte == '/' || byte == '\\')
            mcpc__truncate(buf, 0);
        else if (byte >= 0x20 && byte != 0x7F)
            mcpc__putc(buf, (char)byte);
    }
}

/* With its dot; empty if there is none that is short enough to keep. */
static mcps_str extension_of(mcps_str name)
{
    size_t dot = name.size;

    while (dot > 0 && name.data[dot - 1] != '.')
        dot--;

    mcps_str letters = mcpc__from(name, dot);
    bool keep =
        dot > 1 && letters.size > 0 && mcpc__leading(letters, MAX_EXTENSION).size == letters.size;
    return mcpc__from(name, keep ? dot - 1 : name.size);
}

static void put_shortened(mcpc__buf *buf, mcps_str name)
{
    mcps_str extension = extension_of(name);
    size_t size = MCPC__MAX_RESOURCE_NAME - extension.size;

    while ((name.data[size] & 0xC0) == 0x80)
        size--;
    mcpc__put(buf, (mcps_str){name.data, size});
    mcpc__put(buf, extension);
}

void mcpc__put_resource_name(mcpc__buf *buf, mcps_str uri, mcps_str media_type)
{
    mcpc__buf segment = {0}, text = {0};

    put_last_segment(&segment, path_of(uri));
    mcpc__put_utf8(&text, mcpc__str(&segment));

    mcps_str name = mcpc__trim(mcpc__str(&text));
    if (segment.failed || text.failed)
        buf->failed = true;
    else if (name.size == 0 || mcpc__is(name, ".") || mcpc__is(name, ".."))
        mcpc__putf(buf, "resource%s", mcpc__extension_of_type(media_type, ".bin"));
    else if (name.size > MCPC__MAX_RESOURCE_NAME)
        put_shortened(buf, name);
    else
        mcpc__put(buf, name);
    mcpc__buf_dispose(&segment);
    mcpc__buf_dispose(&text);
}
