/* The many ways to write one host. */
#include "rules/policy/names.h"

#include "util/encoding.h"
#include "util/url.h"

static bool read_number(mcps_str digits, unsigned base, uint64_t *out)
{
    *out = 0;
    for (size_t i = 0; i < digits.size; i++) {
        int digit = mcpu_hex_value(digits.data[i]);

        if (digit < 0 || (unsigned)digit >= base || *out > UINT32_MAX)
            return false;
        *out = *out * base + (unsigned)digit;
    }
    return true;
}

/* `127.1`, `0x7f.0.0.1` and `2130706433` are one address. */
static bool read_ipv4(mcps_str text, uint64_t *address)
{
    unsigned bits = 32;

    *address = 0;
    for (mcps_str part; mcpu_next_word(&text, ".", &part); bits -= 8) {
        size_t prefix = mcpu_starts(part, "0x") ? 2 : part.data[0] == '0';
        uint64_t number;

        if (!bits ||
            !read_number(mcpu_from(part, prefix), (unsigned[]){10, 8, 16}[prefix], &number) ||
            number >> (text.size ? 8 : bits))
            return false;
        *address |= text.size ? number << (bits - 8) : number;
    }
    return bits < 32;
}

static void put_ipv4(mcpu_buf *out, uint64_t address)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        mcpu_putf(out, "%u%s", (unsigned)(address >> shift & 0xff), shift ? "." : "");
}

/* Returns how many there are. */
static size_t read_groups(unsigned groups[8], mcps_str text)
{
    size_t count = 0;
    uint64_t number;

    for (mcps_str group; count < 8 && mcpu_next_word(&text, ":", &group);) {
        if (mcpu_has(group, ".") && count < 7 && read_ipv4(group, &number))
            groups[count++] = (unsigned)(number >> 16);
        else
            (void)read_number(group, 16, &number);
        groups[count++] = (unsigned)(number & 0xffff);
    }
    return count;
}

static void put_ipv6(mcpu_buf *out, mcps_str text)
{
    unsigned groups[8] = {0}, tail[8];
    size_t gap = mcpu_find(text, mcps_cstr("::"));
    size_t count = read_groups(tail, mcpu_from(text, gap));

    read_groups(groups, mcpu_slice(text, 0, gap));
    memcpy(groups + 8 - count, tail, count * sizeof *tail);
    if (!(groups[0] | groups[1] | groups[2] | groups[3] | groups[4]) && groups[5] == 0xffff) {
        put_ipv4(out, (uint64_t)groups[6] << 16 | groups[7]);
        return;
    }
    for (size_t i = 0; i < 8; i++)
        mcpu_putf(out, "%s%x", i ? ":" : "", groups[i]);
}

/* Clients take full-width letters and dots for plain ones, and drop what is invisible. */
static mcps_str plain_host(mcps_doc *arena, mcps_str text)
{
    mcpu_buf out = mcpu_buf_make(&arena->allocator);

    mcpu_put_percent_decoded(&out, text);
    text = mcps_text(mcps__take_string(arena, &out));
    out = mcpu_buf_make(&arena->allocator);
    for (size_t size; text.size; text = mcpu_from(text, size)) {
        bool is_wide = mcpu_starts(text, "\xef\xbc") || mcpu_starts(text, "\xef\xbd");
        int wide = (mcpu_byte(text, 1) & 1) * 64 + (mcpu_byte(text, 2) & 63) + ' ';

        size = 3;
        if (mcpu_in(mcpu_slice(text, 0, 3), "\xe3\x80\x82 \xef\xbd\xa1"))
            mcpu_putc(&out, '.');
        else if (is_wide && wide < 0x7f)
            mcpu_putc(&out, mcpu_lower((char)wide));
        else if (mcpu_starts(text, "\xc2\xad"))
            size = 2;
        else if (!mcpu_in(mcpu_slice(text, 0, 3), "\xe2\x80\x8b \xe2\x81\xa0 \xef\xbb\xbf"))
            size = 1;
        if (size == 1 && !mcpu_is_any(text.data[0], "\t\r\n"))
            mcpu_putc(&out, mcpu_lower(text.data[0]));
    }
    return mcps_text(mcps__take_string(arena, &out));
}

mcpl_name mcpl_host_name(mcps_doc *arena, mcps_str text)
{
    mcpu_buf out = mcpu_buf_make(&arena->allocator);
    bool has_brackets = mcpu_starts(text, "[");
    size_t end = has_brackets         ? mcpu_before(text, ']').size + 1
                 : mcpu_is_ipv6(text) ? text.size
                                      : mcpu_before(text, ':').size;
    mcps_str host = plain_host(arena, mcpu_slice(text, has_brackets, end - has_brackets));
    mcpl_name found = {.version = mcpu_from(text, end + 1)};
    uint64_t address;

    while (mcpu_ends_nocase(host, "."))
        host.size--;
    found.is_unclear = !host.size || (end < text.size && text.data[end] != ':') ||
                       mcpu_span(found.version, MCPU_DIGITS "*") < found.version.size;
    found.version = mcpu_from(found.version, mcpu_span(found.version, "0"));
    if (mcpu_is_ipv6(host)) {
        put_ipv6(&out, mcpu_before(host, '%'));
    } else if (read_ipv4(host, &address)) {
        put_ipv4(&out, address);
    } else {
        mcpu_put(&out, host);
        for (size_t i = 0; i < host.size; i++)
            found.is_unclear |=
                has_brackets || (!mcpu_is_word(host.data[i]) && !(host.data[i] & 0x80) &&
                                 !mcpu_is_any(host.data[i], "-.*?"));
    }
    found.name = mcps_text(mcps__take_string(arena, &out));
    return found;
}

mcpl_name mcpl_address_name(mcps_doc *arena, mcps_str text, const char *ends, size_t *end)
{
    size_t start = 0;

    while (start < text.size && (unsigned char)text.data[start] <= ' ')
        start++;

    mcps_str rest = mcpu_trim_ascii(mcpu_from(text, start));
    mcps_str scheme = mcpu_slice(rest, 0, mcpu_span_alnum(rest, "+-.\t\r\n"));
    mcps_str after = mcpu_from(rest, scheme.size);
    bool is_secure = mcpu_in_nocase(scheme, "https wss");
    bool is_web = is_secure || mcpu_in_nocase(scheme, "http ws");

    if (is_web && mcpu_starts(after, ":"))
        rest = mcpu_from(after, 1 + mcpu_span(mcpu_from(after, 1), "/\\\t\r\n"));
    else if (mcpu_starts(after, "://"))
        rest = mcpu_from(after, strlen("://"));
    rest = mcpu_slice(rest, 0, mcpu_find_any(rest, ends));
    *end = rest.size ? (size_t)(rest.data - text.data) + rest.size : text.size;

    mcpl_name found = mcpl_host_name(arena, mcpu_from(rest, mcpu_find_last(rest, "@") + 1));
    if (!found.version.size && is_web)
        found.version = mcps_cstr(is_secure ? "443" : "80");
    return found;
}
