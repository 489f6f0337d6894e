/* Drives libcurl's transfers from a libuv loop, and holds their connections. */
#ifndef MCPC_HTTP_POOL_H
#define MCPC_HTTP_POOL_H

#include <curl/curl.h>
#include <stdbool.h>
#include <uv.h>

typedef struct mcpc__pool mcpc__pool;

/* After each turn of libcurl, and outside its callbacks, `ended` runs for each transfer that is
 * over, and then `settled`. Only the latter may add or remove transfers, or free the pool. */
mcpc__pool *mcpc__pool_new(uv_loop_t *loop, void (*ended)(CURL *easy, CURLcode code),
                           void (*settled)(void *user), void *user);

/* No transfer may be left. NULL is ignored. */
void mcpc__pool_free(mcpc__pool *pool);

bool mcpc__pool_add(mcpc__pool *pool, CURL *easy);
void mcpc__pool_remove(mcpc__pool *pool, CURL *easy);

#endif
