/* The forms of JSON that fingerprints are taken of. */
#include "write/json_write.h"

#include "base/number.h"
#include "base/unicode.h"

#include <math.h>

/* Integers of fewer digits than this are doubles exactly, and are written alike everywhere. */
enum { EXACT_DIGITS = 16 };

/* RFC 8785 sorts by UTF-16 unit, which puts astral characters before U+E000. */
static int by_utf16(const void *a, const void *b)
{
    mcps_str left = mcps_text(((const mcps__member *)a)->key);
    mcps_str right = mcps_text(((const mcps__member *)b)->key);
    size_t i = 0;
    size_t j = 0;

    while (i < left.size && j < right.size) {
        uint32_t x[2] = {0};
        uint32_t y[2] = {0};

        mcps__utf16_units(x, mcps__next_point(left, &i));
        mcps__utf16_units(y, mcps__next_point(right, &j));
        if (x[0] != y[0] || x[1] != y[1])
            return x[0] != y[0] ? mcps__order(x[0], y[0]) : mcps__order(x[1], y[1]);
    }
    return mcps__order(left.size - i, right.size - j);
}

static int by_python_order(const void *a, const void *b)
{
    return mcps__compare_scalars(((const mcps__member *)a)->key, ((const mcps__member *)b)->key);
}

static void put_number(mcps__buf *buf, const mcps_value *value, mcps__canon canon)
{
    mcps_str text = mcps_text(value);

    if (value->kind == MCPS_INTEGER && (canon == MCPS__CANON_PYTHON || text.size < EXACT_DIGITS)) {
        mcps__put(buf, mcps__is(text, "-0") ? mcps__from(text, 1) : text);
        return;
    }
    double number = mcps__to_double(text);
    if (canon == MCPS__CANON_PYTHON)
        mcps__put_python_float(buf, number);
    else if (isfinite(number))
        mcps__put_javascript_float(buf, number);
    else if (mcps__is_finite(text))
        mcps__put(buf, text); /* beyond a double, where the RFC has no form: as it was spelt */
    else
        mcps__buf_fail(buf, MCPS_ERR_VALUE);
}

static void put_object(mcps__buf *buf, const mcps_value *object, mcps__canon canon)
{
    mcps__buf sorted = mcps__buf_make(&buf->allocator);
    bool python = canon == MCPS__CANON_PYTHON;

    mcps__put_bytes(&sorted, object->members, object->size * sizeof(mcps__member));
    mcps__buf_sort(&sorted, sizeof(mcps__member), python ? by_python_order : by_utf16);
    mcps__putc(buf, '{');
    for (size_t i = 0; i < MCPS__LENGTH(&sorted, mcps__member); i++) {
        mcps__member member = MCPS__ITEMS(&sorted, mcps__member)[i];

        if (i > 0)
            mcps__putc(buf, ',');
        mcps__put_json_string(buf, mcps_text(member.key), python);
        mcps__putc(buf, ':');
        mcps__put_canonical(buf, member.value, canon);
    }
    mcps__putc(buf, '}');
    mcps__buf_fail(buf, mcps__buf_finish(&sorted));
}

void mcps__put_canonical(mcps__buf *buf, const mcps_value *value, mcps__canon canon)
{
    if (value->kind == MCPS_OBJECT) {
        put_object(buf, value, canon);
    } else if (value->kind == MCPS_ARRAY) {
        mcps__putc(buf, '[');
        for (size_t i = 0; i < value->size; i++) {
            if (i > 0)
                mcps__putc(buf, ',');
            mcps__put_canonical(buf, value->items[i], canon);
        }
        mcps__putc(buf, ']');
    } else if (mcps__is_number(value)) {
        put_number(buf, value, canon);
    } else if (value->kind == MCPS_NULL || value->kind == MCPS_BOOLEAN) {
        mcps__put(buf, mcps_text(value));
    } else if (value->kind == MCPS_STRING || canon != MCPS__CANON_PYTHON) {
        mcps__put_json_string(buf, mcps_text(value), canon == MCPS__CANON_PYTHON);
    } else {
        mcps__buf_fail(buf, MCPS_ERR_VALUE);
    }
}
