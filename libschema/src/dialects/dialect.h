/* A dialect is a table: a client's keys, what each holds, and what the client does with a wrong
 * value. The model and the linter's rules read the table, and name no client themselves. */
#ifndef MCPS_DIALECTS_DIALECT_H
#define MCPS_DIALECTS_DIALECT_H

#include "dialects/reaction.h"
#include "read/syntax.h"

#include <mcpschema/entry.h>
#include <mcpschema/io.h>

#define MCPS__FIELD_COUNT (MCPS_FIELD_WEBSOCKET + 1)
#define MCPS__FIELD_BIT(field) ((uint64_t)1 << (field))

_Static_assert(MCPS__FIELD_COUNT <= 64, "a set of fields is a uint64_t");

/* False for no field, and for those that are never translated from one client to another. */
static inline bool mcps__is_portable(mcps_field field)
{
    return field && field < MCPS_FIELD_PROTOCOL;
}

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
    MCPS__TYPE_BOOLEAN,
    MCPS__TYPE_LIST, /* of anything, or of mappings with the keys in `children` */
    MCPS__TYPE_MAP,  /* of anything */
    MCPS__TYPE_ANY,
    MCPS__TYPE_SPECIAL /* a shape of its own, which its field's rules check */
} mcps__type;

enum {
    MCPS__KEY_STDIO_ONLY = 1 << 0,
    MCPS__KEY_HTTP_ONLY = 1 << 1,
    MCPS__KEY_NOT_NULL = 1 << 2,      /* null does not mean the default */
    MCPS__KEY_EMPTY_IS_OFF = 1 << 3,  /* anything false or empty counts as absent */
    MCPS__KEY_PARSES_TEXT = 1 << 4,   /* a number may be given as a string */
    MCPS__KEY_CLAMPED = 1 << 5,       /* a number outside `least` and `most` is moved to them */
    MCPS__KEY_ABOVE_LEAST = 1 << 6,   /* a number must be greater than `least` */
    MCPS__KEY_PUBLIC = 1 << 7,        /* its value is never a secret, so it may be shown */
    MCPS__KEY_SECRET = 1 << 8,        /* its value is a credential */
    MCPS__KEY_REQUIRED = 1 << 9,      /* for the transports that it applies to */
    MCPS__KEY_NOW_OPTIONAL = 1 << 10, /* required, but not by the latest releases */
    MCPS__KEY_ALIAS = 1 << 11,        /* read, but another key is the one to write for its field */
    MCPS__KEY_WINS = 1 << 12,         /* an alias that beats that key */
    MCPS__KEY_RECENT = 1 << 13,       /* only the latest releases read it */
    MCPS__KEY_UNCONFIRMED = 1 << 14,  /* seen in use, and no source says that it is read */
    MCPS__KEY_MILLISECONDS = 1 << 15, /* any other timeout is in seconds */
    MCPS__KEY_WITH_ARGS = 1 << 16,    /* a command that is one list with its arguments */
    MCPS__KEY_OPEN = 1 << 17,         /* a section that has more keys than the table knows */
    MCPS__KEY_OR_FALSE = 1 << 18,     /* `false` switches it off */
    MCPS__KEY_OR_STRING = 1 << 19,    /* a list whose only item may stand alone */
    MCPS__KEY_OR_NUMBERS = 1 << 20,   /* a mapping whose values may be numbers or null too */
    MCPS__KEY_REFUSED = 1 << 21,      /* known only to be rejected; `example` says what to do */
    MCPS__KEY_DEFINES = 1 << 22,      /* an entry that has it needs no command or address */
    MCPS__KEY_TOLERATED = 1 << 23,    /* exempt from `refuses_mixed_transports` */
    MCPS__KEY_IGNORED = 1 << 24,      /* seen in use, and known not to be read */
    MCPS__KEY_NOT_EMPTY = 1 << 25,    /* an empty string is invalid */
    MCPS__KEY_OR_LIST = 1 << 26,      /* a command that may be a list, or hold its arguments */
    MCPS__KEY_POSITIVE = 1 << 27,     /* 0 or less is invalid, and not only low */
    MCPS__KEY_OR_TRUE = 1 << 28,
    MCPS__KEY_OR_MAP = 1 << 29,
    MCPS__KEY_LAX_ITEMS = 1 << 30 /* `on_wrong` is for the container alone */
};

/* Tables of keys end with one that has no name. */
typedef struct mcps__key {
    const char *name;
    mcps__type type;
    unsigned flags;
    const char *example;     /* a right value, as it would be written */
    mcps__reaction on_wrong; /* where it differs from the dialect's `on_invalid` */
    mcps_field field;        /* 0 for a setting outside the model */
    const struct mcps__key *children;
    const char *choices;
    double least;
    mcps__reaction on_low; /* for a number that is too small, or an empty string, if that differs */
    double most;           /* 0 for no limit */
    const char *needs;     /* a key that must stand beside it */
} mcps__key;

/* The transport that a client assumes for a URL whose entry names none. */
typedef enum mcps__untyped {
    MCPS__UNTYPED_HTTP,
    MCPS__UNTYPED_DETECTED, /* it finds out whether the server speaks HTTP or SSE */
    MCPS__UNTYPED_SSE,
    MCPS__UNTYPED_INVALID
} mcps__untyped;

/* The ways to write a reference, as bits. */
typedef enum mcps__reference_form {
    MCPS__FORM_BRACED = 1 << 0,      /* ${NAME} */
    MCPS__FORM_DEFAULT = 1 << 1,     /* ${NAME:-default} */
    MCPS__FORM_BARE = 1 << 2,        /* $NAME */
    MCPS__FORM_ENV = 1 << 3,         /* ${env:NAME} */
    MCPS__FORM_INPUT = 1 << 4,       /* ${input:id} */
    MCPS__FORM_FILE = 1 << 5,        /* ${file:path} */
    MCPS__FORM_WORKSPACE = 1 << 6,   /* ${workspaceFolder} */
    MCPS__FORM_EDITOR = 1 << 7,      /* ${userHome}, ${workspaceFolderBasename}, ${/} */
    MCPS__FORM_COMMAND = 1 << 8,     /* ${command:id}, and the rest of VS Code's */
    MCPS__FORM_PLAIN_ENV = 1 << 9,   /* {env:NAME} */
    MCPS__FORM_PLAIN_FILE = 1 << 10, /* {file:path} */
    MCPS__FORM_SECRETS = 1 << 11,    /* ${{ secrets.NAME }} */
    MCPS__FORM_INPUTS = 1 << 12,     /* ${{ inputs.NAME }} */
    MCPS__FORM_UNKNOWN = 1 << 13,    /* anything else in `${` and `}` */
    MCPS__FORM_SUBSHELL = 1 << 14    /* $(command), which is only ever checked */
} mcps__reference_form;

typedef struct mcps__variable_syntax {
    unsigned forms;       /* those that the client expands; 0 if it has no variables */
    unsigned unconfirmed; /* those that it may expand too */
    uint64_t fields;      /* MCPS__FIELD_BIT() of each field where it does so; 0 for every string */
    const char *open;     /* these two go around the name of an environment variable */
    const char *close;
    const char *unset; /* what the server gets for an unset one; NULL if that is not confirmed */
    const char *need_default; /* names that are not set when it expands them */
    const char *built_in;     /* names that it sets itself */
    const char *withheld;     /* names that it leaves out of an address or a header */
    const char *missing_in;   /* a build of the client that expands nothing */
    bool take_any_name;       /* whatever stands between `${` and `}` is a variable's name */
    bool must_be_declared;    /* only names in the entry's ENV and ENV_NAMES expand */
    bool unset_is_empty;
    bool unset_is_empty_in_env;
    bool are_pasted; /* into the file's text, before that is parsed */
} mcps__variable_syntax;

/* How a client applies an entry's lists of tools. */
typedef struct mcps__filter_rules {
    bool take_globs;   /* and not only names */
    bool include_wins; /* otherwise the exclude list applies after it */
    bool empty_include_keeps_all;
    bool star_is_every_tool;      /* a lone `*`, though there are no globs */
    const char *root_excludes;    /* dotted paths from the root; each lists tools to hide */
    const char *root_switches;    /* a root mapping from globs over `<server>_<tool>` to booleans */
    const char *root_permissions; /* the same, to `allow`, `ask` or `deny` */
} mcps__filter_rules;

/* Where a client keeps a config. `pattern` matches the last components of a path, and a component
 * may start with `*`. Tables end with a row that has no pattern. */
typedef struct mcps__location {
    const char *pattern;
    bool has_other_settings; /* so it may have no servers */
    bool is_unread;          /* people put servers there, but the client does not read them */
    bool is_in_project_root;
    bool is_only_a_name; /* worth checking, but only the content tells the client */
    /* With one of these, the pattern is this client's only if the file has that neighbour, which
     * may start with `*`, or holds that text. */
    const char *neighbour;
    const char *sign;
} mcps__location;

enum { MCPS__LINUX = 1 << 0, MCPS__MACOS = 1 << 1, MCPS__WINDOWS = 1 << 2 };

/* Where a client keeps a user's own config. A pattern starts with `~`, with `$NAME`, or with `@`
 * for the system's folder of programs' settings, and its other names may have a `*`. Of several
 * with `|` between them, the first whose variable is set counts. Tables end with an empty row. */
typedef struct mcps__user_place {
    const char *patterns;
    unsigned systems; /* 0 for all */
    const char *sign; /* the file is this client's only if it holds this text */
} mcps__user_place;

/* A setting with no field of its own that approves servers' calls in advance. Lists have spaces
 * between their globs, and tables end with an empty row. */
typedef struct mcps__grant {
    const char *path;   /* globs for keys, with `/` between them; `*` also takes a list's items */
    const char *values; /* those that approve */
    const char *own_tools; /* keys or values that stand for the client's own tools */
    bool is_in_entry;      /* otherwise the path starts at the root */
} mcps__grant;

/* How well a file's content matches a dialect. The highest claim wins; in a tie, the first
 * listed. */
typedef enum mcps__claim {
    MCPS__NO_CLAIM,
    MCPS__POSSIBLY,
    MCPS__PROBABLY,
    MCPS__ALMOST_SURELY,
    MCPS__SURELY
} mcps__claim;

struct mcps__sample;

typedef struct mcps__dialect {
    const char *name;
    const char *client;
    const char *root_key;
    const mcps__key *keys;
    mcps__evidence evidence;               /* for what this table says of mistakes */
    const struct mcps__dialect *json_form; /* the same client's, for its JSON files */

    /* Which files are its own. */
    const char *file; /* where such a file usually is */
    const mcps__location *places;
    const mcps__user_place *user_places;
    const char *project_folders; /* in a project's root, for its files; separated by spaces */
    mcps__claim (*claim)(struct mcps__sample *sample); /* by content; may be NULL */
    bool is_default;    /* for a file in its syntax that cannot be decoded */
    bool is_presumed;   /* assumed for unrecognised YAML, which may be another program's */
    bool shares_shape;  /* with other clients' files, so that content alone leaves a doubt */
    bool is_any_client; /* report only what is wrong in every client */

    /* How it reads a file. */
    mcps__syntax syntax;
    unsigned read_flags; /* MCPS_READ_COMMENTS and MCPS_READ_TRAILING_COMMAS, if it takes them */
    bool comments_unconfirmed; /* it may or may not take those two */
    bool takes_bom;            /* with neither of these two, that is unconfirmed */
    bool refuses_bom;
    bool takes_empty_file; /* as every client does that takes JSONC */
    bool uses_block_yaml;  /* so a hint says what to indent */

    /* Where the servers are. */
    bool lists_servers;           /* each with its MCPS_FIELD_NAME, and not in a mapping */
    bool shares_file;             /* with other settings, so it may have no servers */
    bool takes_bare_server;       /* the whole file may be one server */
    bool takes_flat_servers;      /* with no root key around them */
    bool section_may_be_paths;    /* of other files, which have the servers */
    const char *section_parent;   /* the dotted path of the mapping that has the root key */
    bool takes_switch_entries;    /* `enabled` alone switches a server that is defined elsewhere */
    const mcps__key *root_keys;   /* those beside the servers that belong with them */
    const char *other_sections;   /* root keys for its other settings; separated by spaces */
    const char *projects_key;     /* a root mapping whose values each have a `root_key` too */
    const char *project_off_list; /* in each of those: servers that are off in that project */
    const char *inner_key;        /* under the root key, another place for servers */
    const char *server_command;   /* dotted, from the root: the command line of one more server */
    const char *off_list; /* dotted, from beside the root key: names of servers that are off */
    const char *on_list;  /* the same, for the only ones that are on */

    /* How it reads an entry. */
    bool has_complete_keys;       /* `keys` is from its source code, so it surely ignores others */
    bool faults_unconfirmed;      /* no source says what it does with a key or type that it lacks */
    bool coerces_values;          /* it validates nothing, so Python's coercions apply */
    bool rejects_null;            /* for any key; otherwise it means the default */
    bool converts_quoted_scalars; /* a number or a boolean may be in quotes */
    const char *defaults;         /* those that are known, as in "timeout=300 oauth.timeout=300" */
    mcps__variable_syntax variables;
    mcps__filter_rules filters;
    const mcps__grant *grants;

    /* By mcps_transport: the words for it under the key of MCPS_FIELD_TRANSPORT, with the one to
     * write first. NULL where no word is written. */
    const char *transport_words[MCPS_TRANSPORT_OTHER + 1];
    unsigned transports; /* 1 << mcps_transport, for each that it speaks */
    mcps__untyped untyped_url;
    const char *other_schemes;     /* of an address, beside http and https */
    bool url_decides_transport;    /* an address beats a command, and no word is ever refused */
    bool refuses_mixed_transports; /* a key of the other transport is invalid */
    bool validates_address;        /* an empty command or a bad URL does not only fail */
    bool checks_url_unexpanded;    /* the address must be valid before variables expand */

    /* How it starts a server. */
    mcps_launch_rules launch;
    const char *dropped_env;       /* names that it removes from a server's environment */
    bool needs_named_variables;    /* it fails if one in MCPS_FIELD_ENV_NAMES is not set */
    bool runs_without_shell;       /* on every system */
    uint64_t expands_home;         /* the fields where it expands a leading `~` */
    uint64_t keeps_tilde;          /* those where it is known not to */
    bool breaks_spaces_on_windows; /* in the arguments of `npx` */
    bool finds_own_node;           /* it looks for `node`, `npm` and `npx` beyond PATH */
    bool screens_shells;           /* it refuses some shell scripts */

    /* The names of servers. */
    const char *reserved_names; /* that it skips; separated by commas */
    const char *shadowed_names; /* of its own sets of tools, which hide a server's */
    const char *name_marks;   /* all that a name may have beside letters and digits; NULL for any */
    const char *bad_in_names; /* characters that it takes, with the effect `on_bad_name` */
    bool folds_names;         /* names that differ in punctuation share a tool prefix */

    /* What it does with a mistake. */
    mcps__reaction on_invalid;     /* an entry that does not fit its schema */
    mcps__reaction on_incomplete;  /* one with no command or address, if that differs */
    mcps__reaction on_stray_entry; /* one that is no mapping, if that differs */
    mcps__reaction on_unquoted; /* a number or a boolean in `env`, `cwd`, `headers` or an address */
    mcps__reaction on_wrong_transport; /* a word for the other one, if that differs */
    mcps__reaction on_variable_scheme; /* an address that starts like `${env:NAME}`, if any */
    mcps__reaction on_bad_header;      /* one that HTTP cannot carry, if the server is not lost */
    /* These two are words that follow its name in a message. */
    const char *on_unknown_key; /* NULL if it says nothing */
    const char *on_bad_name;
} mcps__dialect;

#define MCPS__DIALECT(name) extern const mcps__dialect mcps__##name;
#define MCPS__VARIANT MCPS__DIALECT
#include "dialects/list.h"
#undef MCPS__VARIANT
#undef MCPS__DIALECT

/* One for each client; NULL past the last. */
const mcps__dialect *mcps__dialect_at(size_t index);

/* The same, followed by their variants. */
const mcps__dialect *mcps__table_at(size_t index);

/* The client that a file is taken for when nothing tells. */
const mcps__dialect *mcps__default_dialect(mcps__syntax syntax);
const mcps__dialect *mcps__dialect_named(const char *name);
const mcps__key *mcps__key_named(const mcps__key *keys, mcps_str name);

/* MCPS__FIELD_BIT() of each meaning that some client gives to this key of an entry. */
uint64_t mcps__fields_named(mcps_str name);

/* The key to write for a field, or NULL. `*section`, if asked for, is the key that it lies under,
 * or NULL. */
const mcps__key *mcps__key_for(const mcps__dialect *dialect, mcps_field field,
                               const mcps__key **section);

/* The key of a Streamable HTTP address, if nothing else asks this client for that transport. */
const mcps__key *mcps__key_for_http(const mcps__dialect *dialect);

/* The word to write for a transport; empty if the client has none. */
mcps_str mcps__transport_word(const mcps__dialect *dialect, mcps_transport transport);

/* False if the word is none of this client's. */
bool mcps__transport_named(const mcps__dialect *dialect, mcps_str word, mcps_transport *out);

/* True if the client expands references in a field; 0 stands for a setting outside the model. */
bool mcps__expands_in(const mcps__dialect *dialect, mcps_field field);

/* False if the client would not start a server of this name for one of its characters. */
bool mcps__takes_name(const mcps__dialect *dialect, mcps_str name);

static inline bool mcps__is_yaml(const mcps__dialect *dialect)
{
    return mcps__is_yaml_syntax(dialect->syntax);
}

/* Reads a boolean, or a string that spells one. False if the value is neither. */
bool mcps__read_boolish(const mcps_value *value, bool *out);

#endif
