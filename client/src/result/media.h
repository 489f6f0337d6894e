/* Media types, the signatures of files, and the extensions that go with them. */
#ifndef MCPC_RESULT_MEDIA_H
#define MCPC_RESULT_MEDIA_H

#include "base/text.h"

/* Such as ".pdf"; `otherwise` for a type that is not known. */
const char *mcpc__extension_of_type(mcps_str media_type, const char *otherwise);

/* Whether the bytes start as a PNG, JPEG, GIF, BMP or WebP file does. */
bool mcpc__has_image_signature(mcps_str bytes);

/* NULL if the bytes start as no known audio file does. */
const char *mcpc__extension_of_audio(mcps_str bytes);

#endif
