/* The keys of a text that need not parse, and what stands at one place in it. The readers stop at
 * the first mistake, and a text is wrong just where it is being typed. */
#ifndef MCPL_LSP_OUTLINE_H
#define MCPL_LSP_OUTLINE_H

#include "base/trie.h"
#include "read/syntax.h"

/* A key or a list's item. The first node is the root. */
typedef struct mcpl_node {
    size_t parent;
    mcps_str name;
    mcps_str word; /* its value, if that is a scalar */
    size_t depth;
    size_t indent;    /* in YAML */
    size_t last_item; /* in TOML, of an array of tables */
    bool is_item;
    bool is_written; /* somewhere other than at the place */
    bool is_closed;  /* in YAML: its value has begun, so deeper lines belong to that */
} mcpl_node;

typedef enum mcpl_role {
    MCPL_AT_NOTHING,
    MCPL_AT_KEY,    /* of `node` */
    MCPL_AT_HEADER, /* the same, in a TOML header */
    MCPL_AT_VALUE,  /* of `node` */
    MCPL_AT_EITHER  /* in YAML, before a colon tells */
} mcpl_role;

/* What stands at the outline's `offset`, where the user's cursor is. */
typedef struct mcpl_place {
    mcpl_role role;
    size_t node;
    size_t start; /* of the word with its quotes; both are the offset, if there is none */
    size_t end;
    mcps_str name;
    bool has_separator; /* after a key */
} mcpl_place;

/* The caller sets the members above the blank line. */
typedef struct mcpl_outline {
    mcps_str text;
    mcps__syntax syntax;
    size_t offset;

    mcpu_buf nodes; /* empty if memory ran out */
    mcpl_place place;
} mcpl_outline;

/* `nodes` is to be disposed of. */
void mcpl_outline_scan(mcpl_outline *outline, const mcps_allocator *allocator);

static inline mcpl_node *mcpl_node_at(const mcpl_outline *outline, size_t index)
{
    return &MCPU_ITEMS(&outline->nodes, mcpl_node)[index];
}

/* A key of `parent` that is written elsewhere than at the place; or NULL. */
const mcpl_node *mcpl_outline_child(const mcpl_outline *outline, size_t parent, const char *name);

#endif
