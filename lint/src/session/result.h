/* Collects what a session observes into an mcpl_result. */
#ifndef MCPL_SESSION_RESULT_H
#define MCPL_SESSION_RESULT_H

#include "session/session.h"

/* NULL without memory. */
mcpl_result *mcpl_result_new(const mcps_allocator *allocator);

/* After the first problem, which the result keeps, it takes nothing more. */
mcpl_observer mcpl_result_observer(mcpl_result *result);

/* Both copy what they are given. */
void mcpl_result_add(mcpl_result *result, const mcpl_report *report);
void mcpl_result_set_output(mcpl_result *result, mcps_str output);

/* Hands the result over; or frees it and returns NULL, if memory ran out. */
mcpl_result *mcpl_result_finish(mcpl_result *result);

#endif
