/* What a pass makes sure of before it writes. */
#ifndef KANBAN_CHECKS_H
#define KANBAN_CHECKS_H

#include "kanban.h"

#include "base/error.h"

#define KANBAN__FAIL(error, status, ...)                                                           \
    (mcps__fail(error, MCPS_ERR_VALUE, 0, "", __VA_ARGS__), status)

/* KANBAN_OK, KANBAN_OFF or KANBAN_ERR_SETTING. */
kanban_status kanban__check_setting(const mcps_value *config, mcps_error *error);

/* KANBAN_OK, KANBAN_ERR_SHAPE or KANBAN_ERR_DATABASE. */
kanban_status kanban__check_shape(sqlite3 *db, mcps_error *error);

/* When in doubt, true: a card that waits costs less than two workers on one card. */
bool kanban__is_alive(int64_t pid);

#endif
