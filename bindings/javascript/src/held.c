/* Compiled schemas and adapted lists, each with the memory that it takes. */
#include "glue.h"

#include <malloc.h>
#include <stdlib.h>

static void *resize_counted(void *user, void *block, size_t size)
{
    mcpjs_held *held = user;
    size_t before = block ? malloc_usable_size(block) : 0;

    if (size == 0) {
        free(block);
        held->bytes -= before;
        return NULL;
    }

    void *resized = realloc(block, size);
    if (resized)
        held->bytes += malloc_usable_size(resized) - before;
    return resized;
}

mcpjs_held *mcpjs_held_new(void)
{
    mcpjs_held *held = malloc(sizeof *held);

    if (held)
        *held = (mcpjs_held){{resize_counted, held}, sizeof *held};
    return held;
}

void mcpjs_held_free(mcpjs_held *held)
{
    if (!held)
        return;
    mcps_validator_free(held->validator);
    mcps_adapted_free(held->adapted);
    mcps_doc_release(held->doc);
    free(held);
}

mcpjs_reply mcpjs_hand_over(const mcpjs_held *held)
{
    mcpjs_put(MCPJS_ARRAY, 0);
    mcpjs_put(MCPJS_COUNT, (uintptr_t)held);
    mcpjs_put(MCPJS_COUNT, held->bytes);
    mcpjs_put(MCPJS_END, 0);
    return mcpjs_finish(MCPS_OK);
}

MCPJS_EXPORT(release, mcpjs_held *held)
{
    mcpjs_held_free(held);
    mcpjs_put(MCPJS_ABSENT, 0);
    return mcpjs_finish(MCPS_OK);
}
