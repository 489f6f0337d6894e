/* Lines, comments and indentation in the text of one round, and the changes to it. */
#include "sync/patcher.h"

typedef struct splice {
    const char *start;
    const char *end;
    mcps_str text;
    size_t sequence;
} splice;

void mcpl_splice(mcpl_patcher *p, const char *start, const char *end)
{
    MCPU_PUSH(&p->splices, splice,
              {start, end, mcps__copy(p->doc, mcpu_buf_text(&p->text)), p->splices.size});
    mcpu_truncate(&p->text, 0);
}

static int by_place(const void *a, const void *b)
{
    const splice *left = a;
    const splice *right = b;

    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    /* What is inserted before a value comes before what replaces it. */
    if ((left->end == left->start) != (right->end == right->start))
        return left->end == left->start ? -1 : 1;
    return mcpu_order(left->sequence, right->sequence);
}

void mcpl_put_spliced(mcpu_buf *out, mcpl_patcher *p)
{
    const char *at = p->start;

    mcpu_buf_sort(&p->splices, sizeof(splice), by_place);
    for (size_t i = 0; i < MCPU_LENGTH(&p->splices, splice); i++) {
        splice s = MCPU_ITEMS(&p->splices, splice)[i];

        if (s.start > at)
            mcpu_put(out, mcpu_between(at, s.start));
        /* New lines that were to follow a deleted one start where it did. */
        if (s.end < at && mcpu_is_newline(at[-1]) && mcpu_starts(s.text, p->newline)) {
            mcpu_put(out, mcpu_from(s.text, strlen(p->newline)));
            mcpu_puts(out, p->newline);
        } else {
            mcpu_put(out, s.text);
        }
        at = s.end > at ? s.end : at;
    }
    mcpu_put(out, mcpu_between(at, p->end));
}

static int by_range(const void *key, const void *item)
{
    const char *at = key;
    const splice *s = item;

    return at < s->start ? -1 : at >= s->end;
}

bool mcpl_was_removed(const mcpl_patcher *p, const mcps_value *value)
{
    return p->failed.size &&
           mcpu_buf_search(&p->failed, value->span.data, sizeof(splice), by_range);
}

void mcpl_put_new_line(mcpl_patcher *p, mcps_str indent)
{
    mcpu_puts(&p->text, p->newline);
    /* The dash before an item's first key counts as indentation. */
    for (size_t i = 0; i < indent.size; i++)
        mcpu_putc(&p->text, indent.data[i] == '\t' ? '\t' : ' ');
}

void mcpl_put_laid_out(mcpl_patcher *p, mcpu_buf *emitted, mcps_str indent)
{
    mcps_str rest = mcpu_buf_text(emitted);
    /* What follows a dash is aligned with its first key, whatever the file's step is. */
    bool has_items = mcps__is_yaml_syntax(p->syntax) && mcpu_has(rest, "- ");

    for (size_t size; (size = mcpu_find_any(rest, "\n")) != MCPU_NOT_FOUND;) {
        mcpu_put(&p->text, mcpu_slice(rest, 0, size));
        mcpl_put_new_line(p, indent);
        for (rest = mcpu_from(rest, size + 1); mcpu_starts(rest, "  "); rest = mcpu_from(rest, 2))
            mcpu_put(&p->text, has_items ? mcps_cstr("  ") : p->unit);
    }
    mcpu_put(&p->text, rest);
    mcps__doc_absorb(p->doc, emitted);
}

const char *mcpl_skip_spaces(const mcpl_patcher *p, const char *at)
{
    return at + mcpu_span(mcpu_between(at, p->end), " \t");
}

const char *mcpl_before_spaces(const mcpl_patcher *p, const char *at)
{
    while (at > p->start && mcpu_is_any(at[-1], " \t"))
        at--;
    return at;
}

const char *mcpl_skip_comment(const mcpl_patcher *p, const char *at)
{
    for (;;) {
        at = mcpl_skip_spaces(p, at);

        mcps_str rest = mcpu_between(at, p->end);
        if (mcpu_starts(rest, p->syntax == MCPS__SYNTAX_JSON ? "//" : "#"))
            return mcpl_line_end(p, at);
        if (p->syntax != MCPS__SYNTAX_JSON || !mcpu_starts(rest, "/*"))
            return at;

        size_t size = mcpu_find(mcpu_from(rest, 2), mcps_cstr("*/"));
        if (size == MCPU_NOT_FOUND)
            return at;
        at += size + 4;
    }
}

const char *mcpl_skip_comments(const mcpl_patcher *p, const char *at)
{
    at = mcpl_skip_comment(p, at);
    while (mcpu_is_newline(mcpl_peek(p, at)))
        at = mcpl_skip_comment(p, at + 1);
    return at;
}

const char *mcpl_line_start(const mcpl_patcher *p, const char *at)
{
    while (at > p->start && !mcpu_is_newline(at[-1]))
        at--;
    return at;
}

const char *mcpl_line_end(const mcpl_patcher *p, const char *at)
{
    while (at < p->end && !mcpu_is_newline(*at))
        at++;
    return at;
}

const char *mcpl_next_line(const mcpl_patcher *p, const char *at)
{
    at = mcpl_line_end(p, at);
    at += mcpl_peek(p, at) == '\r';
    return at + (mcpl_peek(p, at) == '\n');
}

bool mcpl_starts_line(const mcpl_patcher *p, const char *at)
{
    at = mcpl_before_spaces(p, at);
    return at == p->start || mcpu_is_newline(at[-1]);
}

bool mcpl_ends_line(const mcpl_patcher *p, const char *at)
{
    at = mcpl_skip_comment(p, at);
    return at == p->end || mcpu_is_newline(*at);
}

/* A `disable` comment above a line goes with it, or it would silence the next one's finding. */
static const char *with_directive(const mcpl_patcher *p, const char *line)
{
    const char *end = line - (line > p->start);
    const char *above =
        mcpl_line_start(p, end - (end > p->start && *end == '\n' && end[-1] == '\r'));
    mcps_str text = mcpu_between(mcpl_skip_spaces(p, above), mcpl_line_end(p, above));

    return above < line && mcpl_ends_line(p, above) && mcpu_has(text, "mcp-lint: disable") ? above
                                                                                           : line;
}

/* In a file without a final line break, the one before them goes, so that it stays so. */
void mcpl_delete_lines(mcpl_patcher *p, const char *start, const char *end)
{
    start = with_directive(p, mcpl_line_start(p, start));
    if (start == p->start || mcpu_is_newline(p->end[-1])) {
        mcpl_splice(p, start, mcpl_next_line(p, end));
        return;
    }
    start -= start[-1] == '\n';
    start -= start > p->start && start[-1] == '\r';
    mcpl_splice(p, start, mcpl_line_end(p, end));
}
