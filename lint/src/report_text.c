/* `file:line:column: severity: message [rule]`, the masked source line, and the hint. */
#include "reporter.h"

#include "base/unicode.h"
#include "mask.h"
#include "printable.h"

/* Bytes of a long line that are shown on each side of the caret. */
enum { CONTEXT = 80 };

typedef struct palette {
    const char *place;
    const char *severity[3];
    const char *margin;
    const char *reset;
} palette;

static const palette plain = {"", {"", "", ""}, "", ""};
static const palette coloured = {
    "\033[1m", {"\033[1;36m", "\033[1;33m", "\033[1;31m"}, "\033[2m", "\033[0m"};

/* Where the ASCII that is shown as it stands ends. */
static size_t plain_end(const mcpl_report *report, size_t at, size_t limit)
{
    mcps_str text = report->source->text;

    while (at < text.size && at <= limit && mcpl_is_plain_ascii(text.data[at]) &&
           report->mask[at] != MCPL_HIDDEN && report->mask[at] != MCPL_COMMENT)
        at++;
    return at;
}

/* Returns the column, from 0, at which the byte at `caret` came out. */
static size_t put_line(mcps__buf *out, const mcpl_report *report, size_t start, size_t caret)
{
    mcps_str text = report->source->text;
    size_t width = 0;
    size_t column = 0;
    size_t last = 0;
    size_t at = start;

    while (at < text.size && !mcps__is_newline(text.data[at]) && report->mask[at] != MCPL_COMMENT) {
        size_t from = at;
        bool hidden = report->mask[at] == MCPL_HIDDEN;

        if (at > caret + CONTEXT) {
            mcps__puts(out, "...");
            break;
        }
        at = plain_end(report, at, caret + CONTEXT);
        if (at > from) {
            mcps__put(out, mcps__slice(text, from, at));
            if (from <= caret)
                column = width + (caret - from);
            width += at - from;
            continue;
        }
        mcps__next_point(text, &at);
        if (!hidden || from == start || report->mask[from - 1] != MCPL_HIDDEN) {
            last = width;
            width +=
                mcpl_put_printable(out, hidden ? mcps_cstr("***") : mcps__slice(text, from, at));
        }
        if (from <= caret)
            column = last;
    }
    return caret >= at ? width : column;
}

static void put_excerpt(mcps__buf *out, const mcpl_report *report, const mcpl_diagnostic *finding,
                        const palette *colours)
{
    size_t start = finding->line_start;
    bool clipped = finding->offset > start + CONTEXT;

    if (clipped)
        start = finding->offset - CONTEXT;
    while (mcps__is_continuation(mcps__byte(report->source->text, start)))
        start++;
    mcps__putf(out, "%s%5zu |%s %s", colours->margin, finding->position.line, colours->reset,
               clipped ? "..." : "");

    size_t column = put_line(out, report, start, finding->offset);
    int digits = snprintf(NULL, 0, "%5zu", finding->position.line);
    mcps__putf(out, "\n%s%*s |%s %*s%s^%s\n", colours->margin, digits, "", colours->reset,
               (int)column + (clipped ? 3 : 0), "", colours->severity[finding->severity],
               colours->reset);
}

void mcpl_put_report_text(mcps__buf *out, const mcpl_report *report, bool colour)
{
    const palette *colours = colour ? &coloured : &plain;

    for (size_t i = 0; i < mcpl_report_count(report); i++) {
        const mcpl_diagnostic *finding = mcpl_report_at(report, i);

        mcps__puts(out, colours->place);
        mcpl_put_printable(out, mcps_cstr(report->file));
        mcps__putf(out, ":%zu:%zu:%s %s%s:%s %s [%s]\n", finding->position.line,
                   finding->position.column, colours->reset, colours->severity[finding->severity],
                   mcpl_severity_name(finding->severity), colours->reset, finding->message,
                   finding->rule->id);
        if (report->mask)
            put_excerpt(out, report, finding, colours);
        mcps__putf(out, "%s      =%s hint: %s\n", colours->margin, colours->reset, finding->hint);
    }
}
