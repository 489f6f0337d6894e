#include "sync/patch.h"

#include "config/config.h"
#include "engine/edit.h"
#include "read/text.h"
#include "sync/patcher.h"

/* TOML takes up to two for each level of tables, and YAML one for each alias of an alias. */
enum { MOST_ROUNDS = 16 };

static mcpl_patcher patcher_for(mcps_doc *doc, const mcps__dialect *dialect)
{
    mcps_str text = doc->text.data ? doc->text : mcps_cstr("");
    mcpl_patcher p = {doc,
                      dialect->syntax,
                      text.data,
                      mcpl_end_of(text),
                      "\n",
                      mcps_cstr("  "),
                      .splices = mcpu_buf_make(&doc->allocator),
                      .text = mcpu_buf_make(&doc->allocator)};
    const char *end = mcpl_line_end(&p, p.start);

    if (mcpl_peek(&p, end) == '\r')
        p.newline = mcpl_peek(&p, end + 1) == '\n' ? "\r\n" : "\r";
    for (const char *line = p.start; line < p.end; line = mcpl_next_line(&p, line)) {
        const char *first = mcpl_skip_spaces(&p, line);

        if (first > line &&
            (mcpu_is_any(mcpl_peek(&p, first), "\"-") || mcpu_is_alnum(mcpl_peek(&p, first)))) {
            p.unit = mcpu_between(line, first);
            break;
        }
    }
    return p;
}

static bool is_blank(const mcpl_patcher *p)
{
    return mcpl_skip_comments(p, p->start) == p->end;
}

mcps_status mcpl_read_for_patch(mcps_doc **out, mcps_str bytes, const mcps__dialect *dialect,
                                const mcps_allocator *allocator, mcps_error *error)
{
    unsigned flags =
        dialect->comments_unconfirmed ? MCPS_READ_COMMENTS | MCPS_READ_TRAILING_COMMAS : 0;
    mcps_status status = mcps__open_text(out, bytes, 0, MCPS_MAX_CONFIG_BYTES, allocator, error);

    if (status != MCPS_OK)
        return status;

    mcpl_patcher p = patcher_for(*out, dialect);
    if (is_blank(&p))
        (*out)->root = &mcps__null;
    else
        status = mcps__parse_config(*out, dialect, flags, error);
    return mcps__finish_read(out, *out, (*out)->root, status, error);
}

static void append_whole(mcpl_patcher *p, const mcps_value *wanted)
{
    mcpu_buf emitted = mcpu_buf_make(&p->doc->allocator);

    mcpu_puts(&emitted, mcpl_line_start(p, p->end) == p->end ? "" : "\n");
    mcpl_emit_file(&emitted, wanted, p->syntax);
    mcpl_put_laid_out(p, &emitted, mcps_cstr(""));
    mcpl_splice(p, p->end, p->end);
}

/* Edits the text once, and reads the result. */
static mcps_status try_edit(mcps_doc **edited, mcpu_buf *out, mcpl_patcher *p,
                            const mcps__dialect *dialect, const mcps_value *wanted)
{
    mcps_doc *doc = p->doc;
    mcps_str span = doc->root->span;
    mcpu_buf text = mcpu_buf_make(&doc->allocator);

    if (span.size == 0)
        append_whole(p, wanted);
    else if (p->syntax == MCPS__SYNTAX_TOML)
        mcpl_patch_tables(p, wanted);
    else
        mcpl_patch_slot(p, &(mcpl_slot){NULL, doc->root, wanted, span.data, span.data, span},
                        mcps__is_yaml(dialect) ? MCPL_IN_BLOCK : MCPL_IN_LINES);
    mcpl_put_spliced(&text, p);
    mcpu_truncate(out, 0);

    mcps_status status = mcpl_put_encoded(out, mcpu_buf_text(&text), doc);
    mcps__doc_absorb(doc, &text);
    return status == MCPS_OK
               ? mcpl_read_for_patch(edited, mcpu_buf_text(out), dialect, &doc->allocator, NULL)
               : status;
}

static mcps_status run_round(mcps_doc **current, mcpu_buf *out, const mcps__dialect *dialect,
                             const mcps_value *wanted, bool is_first)
{
    mcps_doc *doc = *current;
    mcpl_patcher p = patcher_for(doc, dialect);

    *current = NULL;
    p.spares_shared = is_first;

    mcps_status status = try_edit(current, out, &p, dialect, wanted);
    if (status == MCPS_ERR_SYNTAX && mcps__is_yaml(dialect) && p.splices.size) {
        p.failed = p.splices;
        p.splices = mcpu_buf_make(&doc->allocator);
        p.spares_shared = false;
        status = try_edit(current, out, &p, dialect, doc->root);
    }
    mcps__doc_absorb(doc, &p.failed);
    mcps__doc_absorb(doc, &p.splices);
    mcps__doc_absorb(doc, &p.text);
    status = doc->out_of_memory ? MCPS_ERR_NOMEM : status;
    mcps_doc_release(doc);
    return status;
}

mcps_status mcpl_patch(mcpu_buf *out, mcps_doc *doc, const mcps__dialect *dialect,
                       const mcps_value *wanted)
{
    mcps_doc *current = mcps_doc_retain(doc);
    mcps_status status = MCPS_OK;

    for (size_t round = 0; status == MCPS_OK && !mcps_equal(current->root, wanted); round++)
        status = round < MOST_ROUNDS ? run_round(&current, out, dialect, wanted, round == 0)
                                     : MCPS_ERR_VALUE;
    mcps_doc_release(current);
    return status == MCPS_OK || status == MCPS_ERR_NOMEM ? status : MCPS_ERR_VALUE;
}
