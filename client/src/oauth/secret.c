#include "oauth/secret.h"

#include "base/encoding.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* A shorter one would match all over. */
enum { KEPT_TOKENS = 64, SHORTEST_TOKEN = 4 };

bool mcpc__put_random(mcpc__buf *buf, size_t size)
{
    char bytes[128];

    if (size > sizeof bytes || uv_random(NULL, NULL, bytes, size, 0, NULL) != 0)
        return false;
    mcpc__put_base64url(buf, (mcps_str){bytes, size});
    return !buf->failed;
}

bool mcpc__same_secret(mcps_str a, mcps_str b)
{
    int difference = a.size != b.size;

    for (size_t i = 0; i < a.size && i < b.size; i++)
        difference |= a.data[i] ^ b.data[i];
    return !difference;
}

void mcpc__hide_token(mcpc__strings *tokens, mcps_str token)
{
    size_t place = 0;

    if (token.size < SHORTEST_TOKEN)
        return;
    while (place < tokens->count && !mcpc__is(token, tokens->items[place]))
        place++;
    if (place == KEPT_TOKENS)
        place = 0;
    if (place < tokens->count) {
        free(tokens->items[place]);
        memmove(tokens->items + place, tokens->items + place + 1,
                (tokens->count-- - place) * sizeof *tokens->items);
    }
    tokens->failed = false;
    mcpc__strings_add(tokens, token);
}

/* Marking first means that tokens which overlap leave no piece of either behind. */
void mcpc__put_without_tokens(mcpc__buf *buf, const mcpc__strings *tokens, mcps_str text)
{
    char *is_hidden = calloc(text.size + 1, 1);

    if (!is_hidden) {
        buf->failed = true;
        return;
    }
    for (size_t i = 0; i < tokens->count; i++) {
        size_t size = strlen(tokens->items[i]);

        for (const char *at = text.data, *end = at + text.size;
             size && (at = memmem(at, (size_t)(end - at), tokens->items[i], size)); at++)
            memset(is_hidden + (at - text.data), 1, size);
    }
    for (size_t start = 0, end = 0; start < text.size; start = end) {
        while (end < text.size && is_hidden[end] == is_hidden[start])
            end++;
        mcpc__put(buf, is_hidden[start] ? mcps_cstr("[REDACTED]")
                                        : (mcps_str){text.data + start, end - start});
    }
    free(is_hidden);
}
