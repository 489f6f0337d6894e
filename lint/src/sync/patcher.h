/* What the parts of mcpl_patch() share. It works in rounds, and reads the text again after each. So
 * a container gains entries in one round and loses others in the next, and what a YAML alias has
 * picked up from an edit is put right afterwards. */
#ifndef MCPL_SYNC_PATCHER_H
#define MCPL_SYNC_PATCHER_H

#include "convert/emit.h"

typedef struct mcpl_patcher {
    mcps_doc *doc; /* of this round; it also notes a lack of memory */
    mcps__syntax syntax;
    const char *start;
    const char *end;
    const char *newline;
    mcps_str unit;      /* one step of indentation */
    bool spares_shared; /* an alias or a merged key may yet change with its anchor */
    mcpu_buf splices;
    /* The splices of a try that took an anchor away. While there are any, the round only writes out
     * the aliases that name what they remove. */
    mcpu_buf failed;
    mcpu_buf text; /* of the next splice */
} mcpl_patcher;

/* A member or an item, and where it stands. */
typedef struct mcpl_slot {
    const mcps_value *key; /* NULL for an item and for the root */
    const mcps_value *old;
    const mcps_value *wanted; /* NULL if it is to go */
    const char *start;        /* of its key, its dash, or else its value */
    const char *lead_end;     /* after its colon or dash */
    mcps_str value;           /* as it is spelt here, which may be an alias */
} mcpl_slot;

typedef struct mcpl_addition {
    size_t place; /* how many slots come before it */
    const mcps_value *key;
    const mcps_value *value;
} mcpl_addition;

typedef struct mcpl_plan {
    mcpu_buf slots;     /* of mcpl_slot, in the text's order */
    mcpu_buf additions; /* of mcpl_addition, in order */
} mcpl_plan;

/* plan.c */

/* For two containers of one kind. It fills in the first three members of each slot. */
mcpl_plan mcpl_plan_make(mcpl_patcher *p, const mcps_value *old, const mcps_value *wanted);
void mcpl_plan_dispose(mcpl_patcher *p, mcpl_plan *plan);

/* splice.c */

/* Puts `p->text` in place of a part of the text, and empties it. Deletions may overlap. */
void mcpl_splice(mcpl_patcher *p, const char *start, const char *end);
void mcpl_put_spliced(mcpu_buf *out, mcpl_patcher *p);

bool mcpl_was_removed(const mcpl_patcher *p, const mcps_value *value);

/* Adds what an emitter wrote to `p->text`, in the file's layout, and disposes of it. */
void mcpl_put_laid_out(mcpl_patcher *p, mcpu_buf *emitted, mcps_str indent);
void mcpl_put_new_line(mcpl_patcher *p, mcps_str indent);

static inline char mcpl_peek(const mcpl_patcher *p, const char *at)
{
    return (char)(at >= p->start && at < p->end ? *at : 0);
}

static inline const char *mcpl_end_of(mcps_str span)
{
    return span.data + span.size;
}

const char *mcpl_skip_spaces(const mcpl_patcher *p, const char *at);
const char *mcpl_before_spaces(const mcpl_patcher *p, const char *at);

/* Passes spaces and comments; the first stops at a line's end. */
const char *mcpl_skip_comment(const mcpl_patcher *p, const char *at);
const char *mcpl_skip_comments(const mcpl_patcher *p, const char *at);
const char *mcpl_line_start(const mcpl_patcher *p, const char *at);
const char *mcpl_line_end(const mcpl_patcher *p, const char *at);
const char *mcpl_next_line(const mcpl_patcher *p, const char *at);
bool mcpl_starts_line(const mcpl_patcher *p, const char *at);
bool mcpl_ends_line(const mcpl_patcher *p, const char *at);

/* Deletes the lines that a part of the text lies on. */
void mcpl_delete_lines(mcpl_patcher *p, const char *start, const char *end);

/* values.c: a slot of JSON, of YAML, or of TOML after its `=`. */

typedef enum mcpl_context { MCPL_IN_BLOCK, MCPL_IN_LINES, MCPL_IN_ONE_LINE } mcpl_context;

void mcpl_patch_slot(mcpl_patcher *p, const mcpl_slot *slot, mcpl_context context);

/* flow.c: entries between brackets. `inside` is all that the brackets hold. */
void mcpl_patch_flow(mcpl_patcher *p, const mcpl_plan *plan, mcps_str inside, mcpl_context context);

/* block.c: entries of indented YAML. */
void mcpl_patch_block(mcpl_patcher *p, const mcpl_plan *plan);
void mcpl_replace_in_block(mcpl_patcher *p, const mcpl_slot *slot);

/* tables.c: TOML's headers and dotted keys. */
void mcpl_patch_tables(mcpl_patcher *p, const mcps_value *wanted);

#endif
