#include "oauth/challenge.h"

#include <string.h>

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

static void skip(mcps_str *rest, const char *set)
{
    while (rest->size && is_among(rest->data[0], set))
        *rest = mcpc__from(*rest, 1);
}

static mcps_str take_until(mcps_str *rest, const char *stops)
{
    mcps_str taken = {rest->data, 0};

    while (taken.size < rest->size && !is_among(rest->data[taken.size], stops))
        taken.size++;
    *rest = mcpc__from(*rest, taken.size);
    return taken;
}

/* Servers also leave addresses unquoted, which the grammar does not allow. */
static void take_value(mcpc__buf *value, mcps_str *rest)
{
    size_t at = 1;

    if (!mcpc__starts(*rest, "\"")) {
        mcpc__put(value, take_until(rest, " \t,"));
        return;
    }
    for (; at < rest->size && rest->data[at] != '"'; at++) {
        if (rest->data[at] == '\\' && at + 1 < rest->size)
            at++;
        mcpc__putc(value, rest->data[at]);
    }
    /* Half a scope or address is worse than none. */
    if (at == rest->size)
        mcpc__truncate(value, 0);
    *rest = mcpc__from(*rest, at + 1);
}

static bool is_usable(mcps_str value)
{
    for (size_t i = 0; i < value.size; i++)
        if ((unsigned char)value.data[i] < ' ' || value.data[i] == 0x7f)
            return false;
    return value.size <= MCPC__MAX_PARAMETER;
}

static void keep(mcpc__challenge *out, mcps_str name, mcps_str value)
{
    if (!is_usable(value))
        return;
    if (mcpc__same_folded(name, mcps_cstr("error")))
        out->lacks_scope = mcpc__is(value, "insufficient_scope");
    else if (mcpc__same_folded(name, mcps_cstr("scope")) && !out->scope.size)
        mcpc__put(&out->scope, mcpc__trim(value));
    else if (mcpc__same_folded(name, mcps_cstr("resource_metadata")) &&
             !out->resource_metadata.size)
        mcpc__put(&out->resource_metadata, value);
}

bool mcpc__read_challenge(mcpc__challenge *out, mcps_str header)
{
    mcpc__buf value = {0};

    *out = (mcpc__challenge){0};
    for (bool may_be_scheme = true; header.size; may_be_scheme = mcpc__starts(header, ",")) {
        skip(&header, " \t,");

        mcps_str name = take_until(&header, " \t,=");
        skip(&header, " \t");
        if (mcpc__starts(header, "=")) {
            skip(&header, "= \t");
            mcpc__truncate(&value, 0);
            take_value(&value, &header);
            skip(&header, " \t");
            if (out->is_bearer)
                keep(out, name, mcpc__str(&value));
        } else if (may_be_scheme) {
            if (out->is_bearer)
                break;
            out->is_bearer = mcpc__same_folded(name, mcps_cstr("Bearer"));
        }
    }

    bool failed = value.failed || out->scope.failed || out->resource_metadata.failed;
    mcpc__buf_dispose(&value);
    return !failed;
}

void mcpc__challenge_dispose(mcpc__challenge *challenge)
{
    mcpc__buf_dispose(&challenge->scope);
    mcpc__buf_dispose(&challenge->resource_metadata);
    *challenge = (mcpc__challenge){0};
}
