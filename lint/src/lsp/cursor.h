/* A place in a text, by offset and by line and column in each of the protocol's encodings. A move
 * costs as much as its distance. */
#ifndef MCPL_LSP_CURSOR_H
#define MCPL_LSP_CURSOR_H

#include "base/value.h"

typedef enum mcpl_units { MCPL_UTF_8, MCPL_UTF_16, MCPL_UTF_32, MCPL_UNITS_COUNT } mcpl_units;

/* The caller sets the members above the blank line, and zeroes the rest. */
typedef struct mcpl_cursor {
    mcps_str text; /* valid UTF-8 */
    mcpl_units units;

    size_t offset;
    size_t line;
    size_t columns[MCPL_UNITS_COUNT];
} mcpl_cursor;

/* The linter's offsets and columns leave a byte order mark out, and an editor's do not. */
static inline size_t mcpl_mark_size(mcps_str text)
{
    return mcpu_starts(text, "\xEF\xBB\xBF") ? 3 : 0;
}

/* To a Position of the protocol. One past the end of its line or of the text is that end, and one
 * inside a character is its start. False, without a move, if the value is no Position. */
bool mcpl_cursor_to_json(mcpl_cursor *cursor, const mcps_value *position);

void mcpl_cursor_to_finding(mcpl_cursor *cursor, mcps_position position);

/* Only forwards. */
void mcpl_cursor_to_offset(mcpl_cursor *cursor, size_t offset);

/* Writes the member `"range":{...}`. */
void mcpl_put_range(mcpu_buf *out, const mcpl_cursor *start, const mcpl_cursor *end);

/* The same between two offsets, leaving the cursor at the first. */
void mcpl_put_span(mcpu_buf *out, mcpl_cursor *cursor, size_t start, size_t end);

#endif
