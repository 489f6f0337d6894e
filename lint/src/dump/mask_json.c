/* In a dump's excerpts, keys and numbers are shown. A string may be a secret that a server put in a
 * default or an example, so only those of a few keywords are. */
#include "dump/dump_run.h"

#include "mask.h"
#include "read/json_scan.h"

const char *mcpl_mask_json(mcpl_run *run)
{
    mcps_str text = run->doc->text;
    const char *end = text.data + text.size;
    char *mask = mcps__alloc(run->report->strings, text.size + 1);
    bool shows_values = false;

    if (!mask)
        return NULL;
    memset(mask, MCPL_SHOWN, text.size + 1);
    for (const char *at = text.data;
         at < end && (at = memchr(at, '"', (size_t)(end - at))) != NULL;) {
        const char *start = at + 1;

        do
            at = mcps__string_stop(at + 1, end);
        while (at < end && *at != '"' && (*at != '\\' || ++at < end));

        mcps_str content = mcps__between(start, at);
        at += at < end;

        mcps_str after = mcps__between(at, end);
        if (mcps__byte(after, after.size && *at == ':' ? 0 : mcps__span(after, " \t\r\n")) == ':')
            shows_values = content.size <= sizeof "required" &&
                           mcps__in(content, "type name $ref format $schema pattern required");
        else if (!shows_values)
            memset(mask + (start - text.data), MCPL_HIDDEN, content.size);
    }
    return mask;
}
