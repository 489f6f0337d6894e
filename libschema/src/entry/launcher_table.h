/* Launchers are programs that start a server for an entry: package runners, interpreters, shells,
 * containers and bridges. The table says how each reads its command line. */
#ifndef MCPS_ENTRY_LAUNCHER_TABLE_H
#define MCPS_ENTRY_LAUNCHER_TABLE_H

#include <mcpschema/entry.h>

/* What a launcher's first operand is. */
typedef enum mcps__operand {
    MCPS__OPERAND_OTHER,
    MCPS__OPERAND_PACKAGE, /* whose program gets the words after it */
    MCPS__OPERAND_IMAGE,
    MCPS__OPERAND_PLACE,   /* a container or a host, which runs the words after it */
    MCPS__OPERAND_PROGRAM, /* it starts another command line */
    MCPS__OPERAND_FILE,
    MCPS__OPERAND_TASK, /* a script of package.json */
    MCPS__OPERAND_ADDRESS
} mcps__operand;

/* How a registry's launchers are told to fetch from elsewhere. */
typedef struct mcps__sources {
    const char *host;    /* of the registry itself */
    const char *options; /* these two take another registry's address */
    const char *variables;
    const char *hiding; /* these two bring in packages or registries that a file names */
    const char *hiding_variables;
} mcps__sources;

/* Each list has names with spaces between them, and may be NULL. */
typedef struct mcps__launcher {
    const char *programs;
    const char *subcommand; /* the words that must come first */
    mcps__operand operand;

    /* How it reads its options. */
    const char *valued; /* those that take a value, but for `naming` and `adding` */
    const char *two_valued;
    bool takes_clusters; /* `-it` is `-i -t` */
    bool takes_slashes;  /* `/c` is an option */
    bool ignores_case;
    bool reads_past_operand; /* they may follow the operand, until `--` */

    /* What it fetches. */
    const char *registry;
    bool (*read_spec)(mcps_package *package);
    const char *naming;    /* options that name the package, so that the operand is a program */
    const char *adding;    /* those that name a further package */
    const char *holding;   /* with one of these no newer version is fetched */
    const char *local;     /* with one of these the operand is no package, or no file */
    const char *only_from; /* the row is for this registry's package of that name */
    const mcps__sources *sources;
    bool hides_image;     /* it uses a container whose image is named elsewhere */
    const char *reaching; /* options that take a server's address */
    const char *relaying; /* those that take a host on the way to it */
    const char *serving;  /* a bridge's options that take the command line of a server to start */
    bool serves_operand;  /* it starts an operand that is no address */

    /* Where a shell reads the rest. */
    const char *scripting; /* options that make a script of the operand; NULL if none is needed */
    bool joins;            /* the script is all the remaining words */
    const char *direct;    /* options that keep the shell out */
    bool is_wrapper;       /* it only starts what it is given */

    /* What the linter needs to know. */
    const char *opening_input; /* without one of these the server has no standard input */
    const char *detaching;
    const char *terminal; /* options that ask for a terminal, and fail without one */
    const char *closing_input;
    const char *silencing;     /* without one of these it prints a banner to standard output */
    const char *refused;       /* another launcher's options, which it exits on */
    const char *folders;       /* options that take one */
    const char *foreign_files; /* suffixes of files that it cannot run */
    const char *passing;       /* it passes on only the variables that these options name */
    const char *passing_all;
    const char *passing_variable; /* or that this variable lists */
    const char *own_variables;    /* the starts of names that it reads itself */
    const char *transports;       /* a bridge's words for `--transport`, the default first */
    bool never_speaks_stdio;
    bool needs_operand;
    bool expands_home;
} mcps__launcher;

/* NULL past the last. Of the rows for one program, the first that fits counts. */
const mcps__launcher *mcps__launcher_at(size_t index);

#endif
