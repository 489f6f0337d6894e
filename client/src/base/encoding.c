#include "base/encoding.h"

#define REPLACEMENT 0xFFFDu
#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

/* Reads one code point, and returns its size. A broken one is the longest prefix that fits. */
static size_t decode(mcps_str bytes, uint32_t *point)
{
    const unsigned char *at = (const unsigned char *)bytes.data;
    size_t size = at[0] < 0x80 ? 1 : at[0] < 0xC2 ? 0 : at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    unsigned low = at[0] == 0xE0 ? 0xA0 : at[0] == 0xF0 ? 0x90 : 0x80;
    unsigned high = at[0] == 0xED ? 0x9F : at[0] == 0xF4 ? 0x8F : 0xBF;
    uint32_t value = size == 1 ? at[0] : at[0] & (0x7Fu >> size);

    *point = REPLACEMENT;
    if (size == 0 || at[0] > 0xF4)
        return 1;
    for (size_t i = 1; i < size; i++, low = 0x80, high = 0xBF) {
        if (i == bytes.size || at[i] < low || at[i] > high)
            return i;
        value = value << 6 | (at[i] & 0x3Fu);
    }
    *point = value;
    return size;
}

static bool is_control(uint32_t point)
{
    return point < 0x20 || (point >= 0x7F && point <= 0x9F) ||
           (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

static void put_checked(mcpc__buf *buf, mcps_str bytes, bool escape, bool keep_lines)
{
    size_t start = 0;

    for (size_t at = 0, size; at < bytes.size; at += size) {
        uint32_t point;

        size = decode(mcpc__from(bytes, at), &point);
        if (point != REPLACEMENT &&
            (!escape || !is_control(point) || (keep_lines && (point == '\n' || point == '\t'))))
            continue;
        mcpc__put(buf, (mcps_str){bytes.data + start, at - start});
        if (point == REPLACEMENT)
            mcpc__puts(buf, "\xEF\xBF\xBD");
        else if (point == '\n')
            mcpc__puts(buf, "\\n");
        else
            mcpc__putf(buf, point < 0x100 ? "\\x%02x" : "\\u%04x", (unsigned)point);
        start = at + size;
    }
    mcpc__put(buf, mcpc__from(bytes, start));
}

void mcpc__put_utf8(mcpc__buf *buf, mcps_str bytes)
{
    put_checked(buf, bytes, false, false);
}

void mcpc__put_printable(mcpc__buf *buf, mcps_str bytes, bool keep_lines)
{
    put_checked(buf, bytes, true, keep_lines);
}

static void encode(mcpc__buf *buf, mcps_str bytes, const char *alphabet, bool pad)
{
    for (size_t at = 0; at < bytes.size; at += 3) {
        size_t count = bytes.size - at < 3 ? bytes.size - at : 3;
        uint32_t group = 0;

        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? (unsigned char)bytes.data[at + i] : 0u);
        for (size_t i = 0; i < 4; i++) {
            if (i <= count)
                mcpc__putc(buf, alphabet[group >> (18 - 6 * i) & 0x3F]);
            else if (pad)
                mcpc__putc(buf, '=');
        }
    }
}

void mcpc__put_base64(mcpc__buf *buf, mcps_str bytes)
{
    encode(buf, bytes, LETTERS_AND_DIGITS "+/", true);
}

void mcpc__put_base64url(mcpc__buf *buf, mcps_str bytes)
{
    encode(buf, bytes, LETTERS_AND_DIGITS "-_", false);
}

static int digit_of(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

bool mcpc__decode_base64(mcpc__buf *buf, mcps_str text)
{
    size_t size = buf->size, digits = 0, padding = 0;
    uint32_t bits = 0;

    if (!mcpc__grow(buf, text.size / 4 * 3 + 3))
        return false;
    for (size_t i = 0; i < text.size; i++) {
        int digit = digit_of(text.data[i]);

        padding += text.data[i] == '=';
        if (digit < 0)
            continue;
        if (padding) {
            mcpc__truncate(buf, size);
            return false;
        }
        bits = bits << 6 | (uint32_t)digit;
        if (digits++ % 4)
            buf->data[size++] = (char)(bits >> (4 - digits % 4) % 4 * 2 & 0xFF);
    }
    mcpc__truncate(buf, size);
    return digits % 4 == 0 || (digits % 4 > 1 && digits % 4 + padding >= 4);
}

void mcpc__put_hex(mcpc__buf *buf, mcps_str bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        mcpc__putf(buf, "%02x", (unsigned char)bytes.data[i]);
}
