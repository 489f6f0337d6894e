/* What a check takes a file for, for a host that must know before it shows any finding. */
#ifndef MCPL_SESSION_RECOGNISE_H
#define MCPL_SESSION_RECOGNISE_H

#include "engine/linter.h"

/* As mcpl_session_recognise(), but `*kind` means nothing after a failure. */
mcps_status mcpl_recognise(const char **kind, mcpl_linter *linter, const char *path,
                           mcps_str bytes);

#endif
