/* The client's side of mcp-watchdog, which ends the servers if the host dies. */
#ifndef MCPC_TRANSPORT_WATCHDOG_H
#define MCPC_TRANSPORT_WATCHDOG_H

#include "client.h"

/* Starts it unless it is running. True if it is a new one, which knows of no group yet. */
bool mcpc__start_watchdog(mcpc_client *client);

/* `sign` is '+' for a new process group, and '-' for one that is gone. */
void mcpc__tell_watchdog(mcpc_client *client, char sign, pid_t group);

/* Only once every group is gone. */
void mcpc__stop_watchdog(mcpc_client *client);

#endif
