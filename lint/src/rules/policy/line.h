/* One command line under judgement. */
#ifndef MCPL_RULES_POLICY_LINE_H
#define MCPL_RULES_POLICY_LINE_H

#include "rules/policy/judge.h"

typedef struct mcpl_line {
    mcpl_judge *judge;
    const mcpl_setting *command; /* a string, or a list that starts with the program */
    const mcpl_setting *args;
    const mcps_value *words; /* an array of both */
    mcpl_setting place;      /* of the word that was asked for last */
    const mcps__launch *launch;
    unsigned judged_registries; /* a bit for each whose variables were looked at */
} mcpl_line;

/* The setting that a word lies in. It lasts until the next call. */
static inline const mcpl_setting *mcpl_place_of(mcpl_line *line, mcps__word word)
{
    bool is_list = mcps__is_array(line->command->written);
    size_t count = is_list ? line->command->written->size : 1;

    line->place = word.argument >= count ? mcps__setting_at(line->args, word.argument - count)
                  : is_list              ? mcps__setting_at(line->command, word.argument)
                                         : *line->command;
    return &line->place;
}

/* fetches.c: judges the packages or the image of `line->launch`, and where they come from. True if
 * an allow list of their kind has had its say. */
bool mcpl_judge_fetches(mcpl_line *line);

/* installers.c: for a program that fetches packages, and is no launcher that we can follow. */
void mcpl_judge_installer(mcpl_line *line);

/* addresses.c: the hosts that a launcher is known to reach, with true if they were held against an
 * allow list; and the web addresses among any other program's words. */
bool mcpl_judge_hosts(mcpl_line *line);
void mcpl_judge_address_arguments(mcpl_line *line);

#endif
