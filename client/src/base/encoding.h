/* UTF-8 that can be trusted, Base64 and hex. */
#ifndef MCPC_BASE_ENCODING_H
#define MCPC_BASE_ENCODING_H

#include "base/text.h"

/* Writes U+FFFD for each run of bytes that is not UTF-8. */
void mcpc__put_utf8(mcpc__buf *buf, mcps_str bytes);

/* The same, with escapes for all that could drive a terminal or reorder its text. Line feeds and
 * tabs are kept if `keep_lines`. */
void mcpc__put_printable(mcpc__buf *buf, mcps_str bytes, bool keep_lines);

void mcpc__put_base64(mcpc__buf *buf, mcps_str bytes);

/* The alphabet for URLs, without padding. */
void mcpc__put_base64url(mcpc__buf *buf, mcps_str bytes);

/* Skips what is outside the alphabet. False for bad padding. */
bool mcpc__decode_base64(mcpc__buf *buf, mcps_str text);

void mcpc__put_hex(mcpc__buf *buf, mcps_str bytes);

#endif
