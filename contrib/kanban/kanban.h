/* Returns the orphaned cards of a hermes-agent kanban board to `ready`. */
#ifndef KANBAN_H
#define KANBAN_H

#include <mcpschema/value.h>

#include <sqlite3.h>
#include <stdint.h>

typedef enum kanban_outcome {
    KANBAN_REQUEUED, /* in a dry run, it would have been */
    KANBAN_DEFERRED, /* its worker is alive */
    KANBAN_CHANGED,  /* another writer got to it first */
    KANBAN_FAILED    /* nothing of it was written */
} kanban_outcome;

/** Borrowed for the time of the report. */
typedef struct kanban_card {
    mcps_str id;
    kanban_outcome outcome;
    int64_t worker_pid; /* 0 if none was recorded */
    const char *cause;  /* of KANBAN_FAILED */
} kanban_card;

typedef struct kanban_pass {
    /** The root of Hermes's config, with variables expanded; NULL for the defaults. */
    const mcps_value *config;
    int64_t now; /* Unix time */
    bool dry_run;
    /** Called for each running card with a broken claim, outside any transaction. May be NULL. */
    void (*report)(void *user, const kanban_card *card);
    void *user;
} kanban_pass;

typedef enum kanban_status {
    KANBAN_OK,
    KANBAN_OFF,          /* `kanban.reconcile_orphans` is false; the board was not read */
    KANBAN_ERR_SETTING,  /* it is not a boolean; the board was not read */
    KANBAN_ERR_SHAPE,    /* the database is not a board; nothing was written */
    KANBAN_ERR_DATABASE, /* the pass stopped; cards already reported stay as reported */
} kanban_status;

/**
 * Makes one pass over a board, with one transaction for each card. Signals no process.
 *
 * @param db     Must have no transaction open. Its busy handler decides how long to wait for a
 * lock.
 * @param error  Gets the message of a KANBAN_ERR_ status. May be NULL.
 */
kanban_status kanban_reconcile(sqlite3 *db, const kanban_pass *pass, mcps_error *error);

#endif
