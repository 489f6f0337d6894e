/* SHA-256, from whichever of nettle and libmd the build found. */
#ifndef MCPS_BASE_SHA256_H
#define MCPS_BASE_SHA256_H

#include <mcpschema/tool.h>

void mcps__sha256_hex(char out[MCPS_FINGERPRINT_SIZE], mcps_str bytes);

#endif
