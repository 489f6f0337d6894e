#include "oauth/secret.h"

#include "base/encoding.h"

#include <uv.h>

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
