/* GitHub Actions workflow commands: one line for each finding. */
#include "reporter.h"

#include "printable.h"

#define DATA_ESCAPES "%\r\n"
#define PROPERTY_ESCAPES DATA_ESCAPES ":,"

static void put_escaped(mcps__buf *out, mcps_str text, const char *escapes)
{
    while (text.size) {
        mcps_str plain = mcps__slice(text, 0, mcps__find_any(text, escapes));

        mcps__put(out, plain);
        if (plain.size < text.size)
            mcps__putf(out, "%%%02X", (unsigned)text.data[plain.size]);
        text = mcps__from(text, plain.size + 1);
    }
}

void mcpl_put_report_github(mcps__buf *out, const mcpl_report *report, mcps_str file)
{
    mcps__buf name = mcps__buf_make(&out->allocator);

    mcpl_put_printable(&name, file);
    for (size_t i = 0; i < mcpl_report_count(report); i++) {
        const mcpl_diagnostic *finding = mcpl_report_at(report, i);

        mcps__putf(out, "::%s file=",
                   finding->severity == MCPL_NOTE ? "notice"
                                                  : mcpl_severity_name(finding->severity));
        put_escaped(out, mcps__buf_text(&name), PROPERTY_ESCAPES);
        mcps__putf(out, ",line=%zu,col=%zu,title=%s::", finding->position.line,
                   finding->position.column, finding->rule->id);
        put_escaped(out, mcps_cstr(finding->message), DATA_ESCAPES);
        mcps__puts(out, "%0Ahint: ");
        put_escaped(out, mcps_cstr(finding->hint), DATA_ESCAPES);
        mcps__putc(out, '\n');
    }
    mcps__buf_fail(out, mcps__buf_finish(&name));
}
