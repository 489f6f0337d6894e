#include "validate/identity.h"

#include "base/number.h"
#include "validate/decimal.h"

#include <stdlib.h>

enum { BYTES_PER_STEP = 16 };

static int by_key(const void *a, const void *b)
{
    return mcps__compare_scalars(((const mcps__member *)a)->key, ((const mcps__member *)b)->key);
}

static void put_members(mcps__buf *buf, const mcps_value *object)
{
    mcps__buf sorted = mcps__buf_make(&buf->allocator);

    for (size_t i = 0; i < object->size; i++)
        MCPS__PUSH(&sorted, mcps__member, object->members[i]);
    mcps__buf_sort(&sorted, sizeof(mcps__member), by_key);
    for (size_t i = 0; i < MCPS__LENGTH(&sorted, mcps__member); i++) {
        mcps__put_identity(buf, MCPS__ITEMS(&sorted, mcps__member)[i].key);
        mcps__put_identity(buf, MCPS__ITEMS(&sorted, mcps__member)[i].value);
    }
    mcps__buf_fail(buf, mcps__buf_finish(&sorted));
}

static void put_number(mcps__buf *buf, mcps__decimal number)
{
    mcps__putc(buf, number.negative ? '-' : '+');
    mcps__put_bytes(buf, &number.exponent, sizeof number.exponent);
    for (size_t i = 0; i < number.digits.size; i++)
        if (number.digits.data[i] != '.')
            mcps__putc(buf, number.digits.data[i]);
    mcps__putc(buf, ';');
}

void mcps__put_identity(mcps__buf *buf, const mcps_value *value)
{
    if (mcps__is_number(value) && mcps__is_finite(mcps_text(value))) {
        put_number(buf, mcps__decimal_of(mcps_text(value)));
        return;
    }
    mcps__putc(buf, (char)value->kind);
    mcps__put_bytes(buf, &value->size, sizeof value->size);
    mcps__put(buf, mcps_text(value));
    if (mcps__is_object(value))
        put_members(buf, value);
    for (size_t i = 0; mcps__is_array(value) && i < value->size; i++)
        mcps__put_identity(buf, value->items[i]);
}

static int by_bytes(const void *a, const void *b)
{
    return mcps__compare(((const mcps__identity *)a)->bytes, ((const mcps__identity *)b)->bytes);
}

static int by_bytes_then_index(const void *a, const void *b)
{
    int order = by_bytes(a, b);

    return order ? order
                 : mcps__order(((const mcps__identity *)a)->index,
                               ((const mcps__identity *)b)->index);
}

const mcps__identity *mcps__sorted_identities(mcps_doc *arena, const mcps_value *array)
{
    mcps__identity *sorted = mcps__alloc(arena, array->size * sizeof *sorted);
    mcps__buf bytes = mcps__buf_make(&arena->allocator);

    if (!sorted)
        return NULL;
    for (size_t i = 0; i < array->size; i++) {
        bytes.size = 0;
        mcps__put_identity(&bytes, array->items[i]);
        sorted[i] = (mcps__identity){mcps__copy(arena, mcps__buf_text(&bytes)), i};
    }
    mcps__doc_absorb(arena, &bytes);
    qsort(sorted, array->size, sizeof *sorted, by_bytes_then_index);
    return arena->out_of_memory ? NULL : sorted;
}

bool mcps__has_identity(const mcps__identity *sorted, size_t count, mcps_str bytes)
{
    return bsearch(&(mcps__identity){bytes, 0}, sorted, count, sizeof *sorted, by_bytes) != NULL;
}

mcps_status mcps__find_twins(size_t twins[2], const mcps_value *array,
                             const mcps_allocator *allocator)
{
    twins[0] = twins[1] = 0;
    if (array->size < 2)
        return MCPS_OK;

    mcps_doc *arena = mcps__doc_new(allocator);
    const mcps__identity *sorted = arena ? mcps__sorted_identities(arena, array) : NULL;
    mcps_status status = sorted ? MCPS_OK : MCPS_ERR_NOMEM;
    for (size_t i = 1; sorted && i < array->size; i++) {
        if ((!twins[1] || sorted[i].index < twins[1]) && !by_bytes(&sorted[i - 1], &sorted[i])) {
            twins[0] = sorted[i - 1].index;
            twins[1] = sorted[i].index;
        }
    }
    mcps_doc_release(arena);
    return status;
}

uint64_t mcps__weight(const mcps_value *value)
{
    uint64_t weight = 1 + mcps_text(value).size / BYTES_PER_STEP;

    for (size_t i = 0; i < mcps_count(value); i++) {
        weight += mcps__weight(mcps_at(value, i));
        weight += mcps_text(mcps_key_at(value, i)).size / BYTES_PER_STEP;
    }
    return weight;
}
