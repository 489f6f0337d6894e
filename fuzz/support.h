/* What the harnesses share. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include "base/value.h"

#include <mcpschema.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

static inline mcps_str fuzz_text(const uint8_t *data, size_t size)
{
    return (mcps_str){size ? (const char *)data : "", size};
}

/* Requires that writing a value and reading it again gives the same value. */
void fuzz_require_round_trip(const mcps_value *value);

/* Requires that a failure says what went wrong, where, and what to do. */
void fuzz_require_explained(mcps_status status, const mcps_error *error);

#endif
