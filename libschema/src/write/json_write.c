#include "write/json_write.h"

#include "base/number.h"
#include "base/unicode.h"
#include "read/json_scan.h"

#include <mcpschema/io.h>

static void put_escape(mcps__buf *buf, uint32_t point)
{
    static const char meanings[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    uint32_t units[2];

    if (point < 0x80 && mcps__is_any((int)point, meanings)) {
        mcps__putc(buf, '\\');
        mcps__putc(buf, letters[strchr(meanings, (int)point) - meanings]);
        return;
    }
    for (size_t i = 0, count = mcps__utf16_units(units, point); i < count; i++)
        mcps__putf(buf, "\\u%04x", (unsigned)units[i]);
}

/* Passes over ASCII that needs no escape, a bounded piece at a time so that neither search is
 * repeated over a long text. */
static size_t end_of_plain(mcps_str text, size_t at)
{
    mcps_str piece = mcps__slice(text, at, at + 256);

    if (piece.size == 0 || (unsigned char)piece.data[0] >= 0x80)
        return at;

    const char *end = mcps__printable_stop(piece.data, piece.data + piece.size);
    return (size_t)(mcps__string_stop(piece.data, end) - text.data);
}

void mcps__put_json_string(mcps__buf *buf, mcps_str text, bool ascii_only)
{
    size_t copied = 0;

    mcps__putc(buf, '"');
    for (size_t at = 0; (at = end_of_plain(text, at)) < text.size;) {
        size_t start = at;
        unsigned char byte = (unsigned char)text.data[at];
        uint32_t point = byte < 0x80 ? (at++, byte) : mcps__next_point(text, &at);
        bool malformed = byte >= 0x80 && at - start == 1;

        if (point < ' ' || point == '"' || point == '\\' || mcps__is_surrogate(point) ||
            malformed || (ascii_only && point > '~')) {
            mcps__put(buf, mcps__slice(text, copied, start));
            put_escape(buf, point);
            copied = at;
        }
    }
    mcps__put(buf, mcps__from(text, copied));
    mcps__putc(buf, '"');
}

void mcps__put_minified(mcps__buf *buf, mcps_str json)
{
    const char *end = json.data + json.size;
    const char *run = json.data;

    for (const char *at = run; at < end;) {
        if (*at == '"') {
            do
                at = mcps__string_stop(at + 1, end);
            while (at < end && *at != '"' && (*at != '\\' || ++at < end));
            at += at < end;
        } else if ((unsigned char)*at <= ' ') {
            mcps__put(buf, mcps__between(run, at));
            while (at < end && (unsigned char)*at <= ' ')
                at++;
            run = at;
        } else {
            at++;
        }
    }
    mcps__put(buf, mcps__between(run, end));
}

static void put_scalar(mcps__buf *buf, const mcps_value *value, bool is_key)
{
    if ((value->flags & MCPS__VERBATIM) && (!is_key || value->kind == MCPS_STRING))
        mcps__put(buf, value->span);
    else if (is_key || value->kind >= MCPS_STRING)
        mcps__put_json_string(buf, mcps_text(value), false);
    else if (value->kind == MCPS_REAL && !mcps__is_finite(mcps_text(value)))
        mcps__buf_fail(buf, MCPS_ERR_VALUE);
    else
        mcps__put(buf, mcps_text(value));
}

static void start_line(mcps__buf *buf, const mcps__layout *layout, size_t depth)
{
    mcps__put(buf, layout->newline);
    mcps__put(buf, layout->margin);
    for (size_t i = 0; i < depth; i++)
        mcps__put(buf, layout->indent);
}

static void put_value(mcps__buf *buf, const mcps_value *value, const mcps__layout *layout,
                      size_t depth);

static void put_container(mcps__buf *buf, const mcps_value *value, const mcps__layout *layout,
                          size_t depth)
{
    bool is_object = value->kind == MCPS_OBJECT;
    bool on_lines = layout->newline.size > 0;

    mcps__putc(buf, is_object ? '{' : '[');
    for (size_t i = 0; i < value->size; i++) {
        if (i > 0)
            mcps__puts(buf, layout->spaced && !on_lines ? ", " : ",");
        if (on_lines)
            start_line(buf, layout, depth + 1);
        if (is_object) {
            put_scalar(buf, value->members[i].key, true);
            mcps__puts(buf, layout->spaced ? ": " : ":");
        }
        put_value(buf, mcps_at(value, i), layout, depth + 1);
    }
    if (on_lines && value->size)
        start_line(buf, layout, depth);
    mcps__putc(buf, is_object ? '}' : ']');
}

static void put_value(mcps__buf *buf, const mcps_value *value, const mcps__layout *layout,
                      size_t depth)
{
    if (!mcps__is_container(value)) {
        put_scalar(buf, value, false);
        return;
    }
    bool compact = !layout->spaced && !layout->newline.size;
    bool stays_on_line = layout->keeps_lines && value->span.data &&
                         !memchr(value->span.data, '\n', value->span.size) &&
                         !memchr(value->span.data, '\r', value->span.size);
    if ((compact && (value->flags & MCPS__TIGHT)) ||
        (stays_on_line && (value->flags & MCPS__VERBATIM)))
        mcps__put(buf, value->span);
    else if (stays_on_line)
        put_container(buf, value, &(mcps__layout){.spaced = layout->spaced, .keeps_lines = true},
                      depth);
    else
        put_container(buf, value, layout, depth);
}

void mcps__put_json(mcps__buf *buf, const mcps_value *value, const mcps__layout *layout)
{
    if (value)
        put_value(buf, value, layout ? layout : &(mcps__layout){0}, 0);
    else
        mcps__buf_fail(buf, MCPS_ERR_VALUE);
}

/* Stops soon after the buffer has passed `end`. */
static void put_until(mcps__buf *buf, const mcps_value *value, bool is_key, size_t end)
{
    enum { LONGEST_POINT = 4 };
    size_t room = buf->size < end ? end - buf->size + LONGEST_POINT : LONGEST_POINT;
    bool is_object = value->kind == MCPS_OBJECT;

    if (!mcps__is_container(value)) {
        mcps_value start = *value;

        start.size = (uint32_t)mcps__slice(mcps_text(value), 0, room).size;
        start.span.size = start.span.size < room ? start.span.size : room;
        put_scalar(buf, &start, is_key);
        return;
    }
    mcps__putc(buf, is_object ? '{' : '[');
    for (size_t i = 0; i < value->size && buf->size <= end; i++) {
        mcps__puts(buf, i ? "," : "");
        if (is_object) {
            put_until(buf, value->members[i].key, true, end);
            mcps__putc(buf, ':');
        }
        put_until(buf, mcps_at(value, i), false, end);
    }
    mcps__putc(buf, is_object ? '}' : ']');
}

void mcps__put_cut(mcps__buf *buf, mcps_str text, size_t most)
{
    size_t size = text.size < most ? text.size : most;

    while (size > 0 && mcps__is_continuation(mcps__byte(text, size)))
        size--;
    mcps__put(buf, mcps__slice(text, 0, size));
    mcps__puts(buf, size < text.size ? "..." : "");
}

void mcps__put_json_cut(mcps__buf *buf, const mcps_value *value, size_t most)
{
    mcps__buf json = mcps__buf_make(&buf->allocator);

    if (value)
        put_until(&json, value, false, most);
    mcps__put_cut(buf, mcps__buf_text(&json), most);
    /* A YAML infinity has no JSON, which only leaves the quotation short. */
    if (mcps__buf_finish(&json) == MCPS_ERR_NOMEM)
        mcps__buf_fail(buf, MCPS_ERR_NOMEM);
}

mcps_status mcps_write_json(const mcps_value *value, mcps_format format, mcps_sink sink,
                            const mcps_allocator *allocator)
{
    static const mcps__layout indented = {
        .spaced = true, .newline = {"\n", 1}, .indent = {"  ", 2}};
    mcps__buf buf = mcps__buf_over(sink, allocator);

    if (value && format == MCPS_FORMAT_CANONICAL)
        mcps__put_canonical(&buf, value, MCPS__CANON_RFC_8785);
    else
        mcps__put_json(&buf, value, format == MCPS_FORMAT_INDENTED ? &indented : NULL);
    return mcps__buf_finish(&buf);
}
