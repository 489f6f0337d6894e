#include "base/sha256.h"

#include <stdint.h>

#ifdef MCPS_USE_LIBMD
#include <sha2.h>
#else
#include <nettle/sha2.h>
#include <nettle/version.h>
#endif

void mcps_sha256(unsigned char out[MCPS_SHA256_SIZE], mcps_str bytes)
{
#ifdef MCPS_USE_LIBMD
    SHA2_CTX context;

    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)bytes.data, bytes.size);
    SHA256Final(out, &context);
#else
    struct sha256_ctx context;

    sha256_init(&context);
    sha256_update(&context, bytes.size, (const uint8_t *)bytes.data);
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&context, out);
#else
    sha256_digest(&context, MCPS_SHA256_SIZE, out);
#endif
#endif
}

void mcps__sha256_hex(char out[MCPS_FINGERPRINT_SIZE], mcps_str bytes)
{
    static const char hex[] = "0123456789abcdef";
    unsigned char digest[MCPS_SHA256_SIZE];

    mcps_sha256(digest, bytes);
    for (size_t i = 0; i < MCPS_SHA256_SIZE; i++) {
        out[2 * i] = hex[digest[i] >> 4];
        out[2 * i + 1] = hex[digest[i] & 0xF];
    }
    out[MCPS_FINGERPRINT_SIZE - 1] = '\0';
}
