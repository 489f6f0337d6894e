#include "base/trie.h"

enum { END_OF_NAME = -1, BELOW = 0, SAME = 1, ABOVE = 2 };

typedef struct trie_node {
    int symbol;
    uint32_t next[3]; /* 0 for none; at the end of a name, next[SAME] is its index */
} trie_node;

static int symbol_at(mcps_str name, size_t at)
{
    return at < name.size ? (unsigned char)name.data[at] : END_OF_NAME;
}

static int direction(const trie_node *node, int symbol)
{
    return symbol < node->symbol ? BELOW : symbol > node->symbol ? ABOVE : SAME;
}

mcps__trie mcps__trie_make(const mcps_allocator *allocator)
{
    return (mcps__trie){mcps__buf_make(allocator)};
}

void mcps__trie_dispose(mcps__trie *trie)
{
    mcps__buf_dispose(&trie->nodes);
}

size_t mcps__trie_get(const mcps__trie *trie, mcps_str name)
{
    const trie_node *nodes = MCPS__ITEMS(&trie->nodes, trie_node);

    if (trie->nodes.size == 0 || trie->nodes.status != MCPS_OK)
        return MCPS__NOT_FOUND;
    for (size_t current = 0, at = 0;;) {
        int way = direction(&nodes[current], symbol_at(name, at));

        current = nodes[current].next[way];
        if (way == SAME && at++ == name.size)
            return current;
        if (current == 0)
            return MCPS__NOT_FOUND;
    }
}

bool mcps__trie_set(mcps__trie *trie, mcps_str name, size_t index)
{
    for (size_t current = 0, at = 0;;) {
        if (current == MCPS__LENGTH(&trie->nodes, trie_node))
            MCPS__PUSH(&trie->nodes, trie_node, {symbol_at(name, at), {0}});
        if (trie->nodes.status != MCPS_OK)
            return false;

        trie_node *node = &MCPS__ITEMS(&trie->nodes, trie_node)[current];
        int way = direction(node, symbol_at(name, at));
        if (way == SAME && at++ == name.size) {
            node->next[SAME] = (uint32_t)index;
            return true;
        }
        if (node->next[way] == 0)
            node->next[way] = (uint32_t)MCPS__LENGTH(&trie->nodes, trie_node);
        current = node->next[way];
    }
}
