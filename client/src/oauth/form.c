#include "oauth/form.h"

#include <string.h>

void mcpc__put_form_encoded(mcpc__buf *buf, mcps_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];

        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
            (c && strchr("-._~", c)))
            mcpc__putc(buf, c);
        else
            mcpc__putf(buf, "%%%02X", (unsigned char)c);
    }
}

void mcpc__put_field(mcpc__buf *form, const char *name, const char *value)
{
    if (!value)
        return;
    mcpc__putf(form, "%s%s=", form->size ? "&" : "", name);
    mcpc__put_form_encoded(form, mcps_cstr(value));
}

static int hex_at(mcps_str text, size_t at)
{
    int c = at < text.size ? text.data[at] : 0;

    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'a' && c <= 'f' ? c - 'a' + 10
           : c >= 'A' && c <= 'F' ? c - 'A' + 10
                                  : -1;
}

static void put_decoded(mcpc__buf *buf, mcps_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        int high = hex_at(text, i + 1), low = hex_at(text, i + 2);

        if (text.data[i] == '%' && high >= 0 && low >= 0) {
            mcpc__putc(buf, (char)(high << 4 | low));
            i += 2;
        } else {
            mcpc__putc(buf, (char)(text.data[i] == '+' ? ' ' : text.data[i]));
        }
    }
}

size_t mcpc__read_field(mcpc__buf *value, mcps_str form, const char *name)
{
    size_t count = 0;

    while (form.size) {
        mcps_str field = mcpc__before(form, '&'), key = mcpc__before(field, '=');

        if (mcpc__is(key, name) && count++ == 0)
            put_decoded(value, mcpc__from(field, key.size + 1));
        form = mcpc__from(form, field.size + 1);
    }
    return count;
}

mcps_str mcpc__query_of_address(mcps_str pasted)
{
    mcps_str address = mcpc__before(mcpc__trim(pasted), '#'), path = mcpc__before(address, '?');

    return path.size < address.size ? mcpc__from(address, path.size + 1) : address;
}

bool mcpc__query_of_request(mcps_str *query, mcps_str bytes)
{
    *query = mcps_cstr("");
    if (!memmem(bytes.data, bytes.size, "\n\r\n", 3) && !memmem(bytes.data, bytes.size, "\n\n", 2))
        return false;
    if (mcpc__starts(bytes, "GET /")) {
        mcps_str line = mcpc__trim(mcpc__before(bytes, '\n'));
        mcps_str target = mcpc__before(mcpc__from(line, strlen("GET ")), ' ');

        *query = mcpc__from(target, mcpc__before(target, '?').size + 1);
    }
    return true;
}
