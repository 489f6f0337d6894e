/* The port on 127.0.0.1 to which a browser returns after a login. */
#ifndef MCPC_OAUTH_LISTENER_H
#define MCPC_OAUTH_LISTENER_H

#include "base/text.h"

#include <uv.h>

typedef struct mcpc__listener mcpc__listener;

typedef enum mcpc__visit {
    MCPC__VISIT_STRAY, /* not of this login */
    MCPC__VISIT_GRANTED,
    MCPC__VISIT_FAILED
} mcpc__visit;

/* It may close the listener; the browser still gets its page. */
typedef mcpc__visit (*mcpc__visit_fn)(void *user, mcps_str query);

/* `*port` is 0 for any, and receives the one that was bound. Returns 0 or a libuv error. */
int mcpc__listener_open(mcpc__listener **out, uv_loop_t *loop, int *port, mcpc__visit_fn on_visit,
                        void *user);

/* No callback follows. NULL is ignored. */
void mcpc__listener_close(mcpc__listener *listener);

#endif
