/* Follows an entry's command line through its launchers, where one may wrap another. */
#ifndef MCPS_ENTRY_LAUNCHER_H
#define MCPS_ENTRY_LAUNCHER_H

#include "entry/launcher_table.h"
#include "entry/words.h"

static inline mcps_str mcps__base_name(mcps_str path)
{
    return mcpu_from(path, mcpu_find_last(path, "/\\") + 1);
}

/* Without its directory or a Windows suffix. */
mcps_str mcps__program_name(mcps_str command);

/* One program that the command line starts. */
typedef struct mcps__launch {
    const mcps__launcher *launcher; /* NULL for any other program */
    const struct mcps__launch *outer;
    mcps__word program;
    mcps_str name;       /* of the program, as the table has it */
    mcps__word verb;     /* the last word of its subcommand, or else the program */
    mcps__word operand;  /* the first */
    mcps__words start;   /* just after the program */
    mcps__words rest;    /* just after the operand */
    mcps_str piped_from; /* the name of the program whose output it reads, or empty */
    bool is_in_script;   /* a shell has read its words */
    bool runs_script;    /* it hands its operand, or what follows that, to a shell */
    bool is_server;      /* it has the client's pipes, and is no earlier step of a script */
    bool is_guessed;     /* it is only named among the arguments of `outer` */
} mcps__launch;

typedef void mcps__launch_fn(void *user, const mcps__launch *launch);

/* Visits each launcher before what it starts. */
void mcps__walk_launches(mcps_str command, const mcps_value *args, mcps__launch_fn *visit,
                         void *user);

/* The same for an array of the program and its arguments, erring towards too many: a program with
 * spaces is split as some clients do, and any program may start a launcher that its arguments name.
 * False if they are nested too deeply to follow. */
bool mcps__walk_possible_launches(const mcps_value *line, mcps__launch_fn *visit, void *user);

/* True if the launcher is a bridge, and its operand a command and not an address. */
bool mcps__serves_operand(const mcps__launch *launch);

typedef struct mcps__option {
    mcps__word word;
    mcps_str name;    /* one letter of a cluster has no dash */
    mcps__word value; /* MCPS__NO_WORD where it takes none */
    bool follows_operand;
} mcps__option;

/* Goes through a launcher's own options. */
typedef struct mcps__options {
    const mcps__launcher *launcher;
    mcps__words words;
    mcps__word cluster; /* the word that `letters` is left of */
    mcps_str letters;
    mcps_str awaited; /* of the subcommand */
    mcps__word verb;
    mcps__word operand;
    mcps__words rest;
    bool has_ended;
} mcps__options;

mcps__options mcps__options_of(const mcps__launch *launch);
bool mcps__next_option(mcps__options *options, mcps__option *option);

/* `names` is one of the table's lists. */
bool mcps__option_is(const mcps__launcher *launcher, const mcps__option *option, const char *names);

/* Finds the first of these options that is not switched off with `=false`. `found` may be NULL. */
bool mcps__find_option(const mcps__launch *launch, const char *names, mcps__option *found);

/* packages.c: as mcps_find_packages() for one launcher, but a path, an address or a repository is
 * reported too, with a NULL registry. */
void mcps__find_specs(const mcps__launch *launch, mcps_package_fn report, void *user);

#endif
