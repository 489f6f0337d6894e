/* A dialect is a table: a client's keys, what each holds, and what the client does with a wrong
 * value. The model and the linter's rules read the table, and name no client themselves. */
#ifndef MCPS_CONFIG_DIALECT_H
#define MCPS_CONFIG_DIALECT_H

#include "base/value.h"

#include <mcpschema/config.h>

#define MCPS__FIELD_COUNT (MCPS_FIELD_EXCLUDE + 1)

typedef enum mcps__type {
    MCPS__TYPE_STRING,
    MCPS__TYPE_STRING_LIST,
    MCPS__TYPE_STRING_MAP,
    MCPS__TYPE_SECTION, /* a mapping with the keys in `children` */
    MCPS__TYPE_CHOICE,  /* one of the words in `choices` */
    MCPS__TYPE_BOOLISH, /* a boolean, or a string that spells one */
    MCPS__TYPE_TRUTHY,  /* Python's truth, so the string "false" is true */
    MCPS__TYPE_NUMBER,
    MCPS__TYPE_INTEGER,
    MCPS__TYPE_SPECIAL /* a shape of its own, which its field's rules check */
} mcps__type;

enum {
    MCPS__KEY_STDIO_ONLY = 1 << 0,
    MCPS__KEY_HTTP_ONLY = 1 << 1,
    MCPS__KEY_NOT_NULL = 1 << 2,     /* null does not mean the default */
    MCPS__KEY_EMPTY_IS_OFF = 1 << 3, /* anything false or empty counts as absent */
    MCPS__KEY_PARSES_TEXT = 1 << 4,  /* a number may be given as a string */
    MCPS__KEY_CLAMPED = 1 << 5,      /* a number below `least` is raised to it */
    MCPS__KEY_ABOVE_LEAST = 1 << 6,  /* a number must be greater than `least` */
    MCPS__KEY_PUBLIC = 1 << 7,       /* its value is never a secret, so it may be shown */
    MCPS__KEY_SECRET = 1 << 8        /* its value is a credential */
};

/* Tables of keys end with one that has no name. */
typedef struct mcps__key {
    const char *name;
    mcps__type type;
    unsigned flags;
    const char *example; /* a right value, as it would be written */
    const char *effect;  /* what the client does with a wrong one; follows the client's name */
    mcps_field field;    /* 0 for a setting outside the model */
    const struct mcps__key *children;
    const char *choices;
    double least;
    const char *low_effect; /* for a number that is too small, if that differs */
} mcps__key;

typedef struct mcps__dialect {
    const char *name;
    const char *client;
    const char *root_key;
    const mcps__key *keys;
} mcps__dialect;

extern const mcps__dialect mcps__hermes;

const mcps__dialect *mcps__dialect_named(const char *name);
const mcps__key *mcps__key_named(const mcps__key *keys, mcps_str name);

/* Reads a boolean, or a string that spells one. False if the value is neither. */
bool mcps__read_boolish(const mcps_value *value, bool *out);

#endif
