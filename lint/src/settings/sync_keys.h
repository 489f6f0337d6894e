/* The setting `sync`. */
#ifndef MCPL_SETTINGS_SYNC_KEYS_H
#define MCPL_SETTINGS_SYNC_KEYS_H

#include "settings/checks.h"

/* `sync` may be NULL. */
void mcpl_check_sync(mcpl_run *run, const mcps_value *sync);

#endif
