#include "lsp/cursor.h"

#include "base/number.h"
#include "util/utf8.h"

/* Of a character that takes `size` bytes. */
static size_t width(size_t size, size_t units)
{
    return units == MCPL_UTF_8 ? size : 1U + (units == MCPL_UTF_16 && size == 4);
}

static void step(mcpl_cursor *cursor)
{
    size_t start = cursor->offset;
    uint32_t point = mcpu_next_point(cursor->text, &cursor->offset);
    bool ends_line = mcpu_is_newline((int)point);

    cursor->offset += point == '\r' && mcpu_byte(cursor->text, cursor->offset) == '\n';
    cursor->line += ends_line;
    for (size_t i = 0; i < MCPL_UNITS_COUNT; i++)
        cursor->columns[i] = ends_line ? 0 : cursor->columns[i] + width(cursor->offset - start, i);
}

static void step_back(mcpl_cursor *cursor)
{
    size_t end = cursor->offset;

    mcpu_previous_point(cursor->text, &cursor->offset);
    for (size_t i = 0; i < MCPL_UNITS_COUNT; i++)
        cursor->columns[i] -= width(end - cursor->offset, i);
}

static void to_line(mcpl_cursor *cursor, size_t line)
{
    mcps_str text = cursor->text;

    while (cursor->line > line) {
        size_t end = cursor->offset - cursor->columns[MCPL_UTF_8] - 1;

        end -= text.data[end] == '\n' && mcpu_byte(text, end - 1) == '\r';
        *cursor =
            (mcpl_cursor){text, cursor->units, mcpu_find_last(mcpu_slice(text, 0, end), "\r\n") + 1,
                          cursor->line - 1};
    }
    while (cursor->line < line && cursor->offset < text.size) {
        size_t end = cursor->offset;

        while (end < text.size && !mcpu_is_newline(text.data[end]))
            end++;
        if (end == text.size) {
            mcpl_cursor_to_offset(cursor, end);
        } else {
            cursor->offset = end;
            step(cursor);
        }
    }
}

static void seek(mcpl_cursor *cursor, size_t line, size_t column, mcpl_units units)
{
    to_line(cursor, line);
    while (cursor->columns[units] < column && cursor->offset < cursor->text.size &&
           !mcpu_is_newline(cursor->text.data[cursor->offset]))
        step(cursor);
    while (cursor->line == line && cursor->columns[units] > column)
        step_back(cursor);
}

static bool read_count(size_t *out, const mcps_value *value)
{
    double number = mcps__is_number(value) ? mcps__to_double(mcps_text(value)) : -1;

    *out = number < 0 ? 0 : number > INT32_MAX ? INT32_MAX : (size_t)number;
    return mcps__is_number(value);
}

bool mcpl_cursor_to_json(mcpl_cursor *cursor, const mcps_value *position)
{
    size_t line;
    size_t column;

    if (!read_count(&line, mcps_get(position, "line")) ||
        !read_count(&column, mcps_get(position, "character")))
        return false;
    seek(cursor, line, column, cursor->units);
    return true;
}

void mcpl_cursor_to_finding(mcpl_cursor *cursor, mcps_position position)
{
    size_t line = position.line - (position.line > 0);
    size_t column = position.column - (position.column > 0);

    seek(cursor, line, column + (line == 0 && mcpl_mark_size(cursor->text)), MCPL_UTF_32);
}

void mcpl_cursor_to_offset(mcpl_cursor *cursor, size_t offset)
{
    while (cursor->offset < offset && cursor->offset < cursor->text.size)
        step(cursor);
}

void mcpl_put_range(mcpu_buf *out, const mcpl_cursor *start, const mcpl_cursor *end)
{
    mcpu_putf(out,
              "\"range\":{\"start\":{\"line\":%zu,\"character\":%zu},"
              "\"end\":{\"line\":%zu,\"character\":%zu}}",
              start->line, start->columns[start->units], end->line, end->columns[end->units]);
}

void mcpl_put_span(mcpu_buf *out, mcpl_cursor *cursor, size_t start, size_t end)
{
    mcpl_cursor_to_offset(cursor, start);

    mcpl_cursor last = *cursor;
    mcpl_cursor_to_offset(&last, end);
    mcpl_put_range(out, cursor, &last);
}
