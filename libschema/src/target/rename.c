#include "target/rename.h"

#include "base/sha256.h"
#include "base/unicode.h"

enum { HASH_DIGITS = 8 };

void mcps__reserve_name(mcps__renamer *renamer, mcps_str name)
{
    mcps__trie_set(&renamer->taken, name, 0);
}

static void put_legal(mcps__buf *out, const mcps__renamer *renamer, mcps_str name)
{
    const mcps__rule *rule = renamer->rule;
    bool reserved = rule->variant == MCPS__RESERVED_WORDS;
    char first = mcps__byte(name, 0);

    if (renamer->prefix.size == 0 && !reserved && rule->variant != MCPS__PLAIN &&
        (mcps__is_digit(first) ||
         (rule->variant == MCPS__LETTER_FIRST && mcps__is_any(first, ".:-"))))
        mcps__puts(out, "t_");
    for (size_t at = 0; at < name.size;) {
        uint32_t point = mcps__next_point(name, &at);
        bool legal = mcps__is_alnum((int)point) ||
                     (!reserved && point < 0x80 && mcps__is_any((int)point, rule->words));

        mcps__putc(out, (char)(legal ? point : '_'));
    }
    if (out->size == 0 || (reserved && mcps__same(mcps__buf_text(out), name)))
        mcps__putc(out, '_');
}

const mcps_value *mcps__new_name(mcps_doc *doc, mcps__renamer *renamer, mcps_str name)
{
    mcps__buf text = mcps__buf_make(&doc->allocator);
    size_t limit = renamer->rule->number ? renamer->rule->number : SIZE_MAX;
    size_t room = limit > renamer->prefix.size + HASH_DIGITS + 1 ? limit - renamer->prefix.size
                                                                 : HASH_DIGITS + 1;
    char hash[MCPS_FINGERPRINT_SIZE];

    put_legal(&text, renamer, name);

    size_t stem = text.size < room - HASH_DIGITS - 1 ? text.size : room - HASH_DIGITS - 1;
    mcps__sha256_hex(hash, name);
    while (text.status == MCPS_OK &&
           (text.size > room ||
            mcps__trie_get(&renamer->taken, mcps__buf_text(&text)) != MCPS__NOT_FOUND)) {
        char seed[MCPS_FINGERPRINT_SIZE + sizeof(size_t)];

        text.size = stem;
        mcps__putf(&text, "_%.*s", HASH_DIGITS, hash);
        /* Should that be taken too, as by a third tool of one name, the next try differs for each.
         */
        memcpy(seed, hash, MCPS_FINGERPRINT_SIZE);
        for (size_t i = 0; i < sizeof(size_t); i++)
            seed[MCPS_FINGERPRINT_SIZE + i] = (char)(renamer->taken.nodes.size >> (8 * i));
        mcps__sha256_hex(hash, (mcps_str){seed, MCPS_FINGERPRINT_SIZE + sizeof(uint32_t)});
    }
    mcps__reserve_name(renamer, mcps__buf_text(&text));
    doc->out_of_memory |= renamer->taken.nodes.status != MCPS_OK;
    return mcps__take_string(doc, &text);
}
