/* A JWT that proves who the client is (RFC 7523). */
#ifndef MCPC_OAUTH_ASSERTION_H
#define MCPC_OAUTH_ASSERTION_H

#include "oauth/options.h"

/* A new string, signed with the entry's private key; NULL with a failure. */
char *mcpc__sign_assertion(const mcpc__oauth_options *options, const char *client_id,
                           const char *audience, mcpc__failure *failure);

#endif
