/* OAuth is not spoken yet: requests go without a token, and a refusal stands. */
#include "oauth/auth.h"

#include <stdlib.h>

struct mcpc__auth {
    mcpc__settings *settings;
};

mcpc__auth *mcpc__auth_new(mcpc_client *client, mcpc__settings *settings)
{
    mcpc__auth *auth = calloc(1, sizeof *auth);

    (void)client;
    if (auth)
        auth->settings = mcpc__settings_retain(settings);
    return auth;
}

void mcpc__auth_free(mcpc__auth *auth)
{
    if (auth)
        mcpc__settings_release(auth->settings);
    free(auth);
}

bool mcpc__auth_is_ready(mcpc__auth *auth, mcpc__auth_waiter *waiter)
{
    (void)auth, (void)waiter;
    return true;
}

const char *mcpc__auth_token(const mcpc__auth *auth, uint64_t *generation)
{
    (void)auth;
    *generation = 0;
    return NULL;
}

bool mcpc__auth_recover(mcpc__auth *auth, int status, mcps_str challenge, uint64_t generation,
                        unsigned round, mcpc__auth_waiter *waiter)
{
    (void)auth, (void)status, (void)challenge, (void)generation, (void)round, (void)waiter;
    return false;
}

void mcpc__auth_stop_waiting(mcpc__auth *auth, mcpc__auth_waiter *waiter)
{
    (void)auth;
    mcpc__unlink(&waiter->link);
}

bool mcpc__auth_awaits_user(const mcpc__auth *auth)
{
    (void)auth;
    return false;
}

bool mcpc__auth_is_machine(const mcpc__auth *auth)
{
    (void)auth;
    return false;
}

void mcpc__auth_start_over(mcpc__auth *auth)
{
    (void)auth;
}

bool mcpc__auth_has_token(const mcpc__auth *auth)
{
    (void)auth;
    return false;
}

mcpc_status mcpc__auth_forget(mcpc__auth *auth, mcpc__failure *failure)
{
    (void)auth, (void)failure;
    return MCPC_OK;
}
