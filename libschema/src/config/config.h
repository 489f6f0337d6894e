/* The server model: each setting as it was written, where it stood, and with variables expanded. */
#ifndef MCPS_CONFIG_CONFIG_H
#define MCPS_CONFIG_CONFIG_H

#include "config/dialect.h"

/* A value and the way to it from the root of its file. */
typedef struct mcps__setting {
    const struct mcps__setting *parent;
    const mcps_value *key; /* NULL for a list's item, and for the root */
    size_t index;
    const mcps_value *written; /* NULL if the setting is absent */
    const mcps_value *value;   /* the same, with variables expanded */
    const mcps__key *spec;     /* NULL unless the dialect's table has the key */
} mcps__setting;

mcps__setting mcps__setting_at(const mcps__setting *parent, size_t index);
mcps__setting mcps__setting_get(const mcps__setting *parent, const char *key);

struct mcps_server {
    mcps__setting entry;
    mcps_transport transport;
    const mcps__setting *fields[MCPS__FIELD_COUNT]; /* NULL where absent */
};

struct mcps_config {
    const mcps__dialect *dialect;
    mcps_doc *doc;     /* the file */
    mcps_doc *derived; /* the model and the expanded values */
    mcps__setting root;
    mcps__setting section; /* the servers' mapping */
    mcps_server *servers;
    size_t count;
};

/* Builds the model of a document that has been read, and keeps that document alive. */
mcps_status mcps__config_new(mcps_config **out, mcps_doc *doc, const mcps__dialect *dialect,
                             const mcps_variables *variables, mcps_error *error);

bool mcps__server_is_enabled(const mcps_server *server);

/* Writes a setting's dotted path from `top`, which is left out; NULL for the whole path. Each key
 * goes through `put_key`, or is written as it is if that is NULL. */
void mcps__put_setting_path(mcps__buf *buf, const mcps__setting *setting, const mcps__setting *top,
                            void (*put_key)(void *user, mcps__buf *buf,
                                            const mcps__setting *setting),
                            void *user);

#endif
