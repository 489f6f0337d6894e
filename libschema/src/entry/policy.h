/* What the filter and the approval rules of a tool policy share. */
#ifndef MCPS_ENTRY_POLICY_H
#define MCPS_ENTRY_POLICY_H

#include "config/config.h"
#include "tool/name_list.h"

#include <mcpschema/entry.h>

/* A root mapping from globs over `<server>_<tool>` to a value, or one value for all tools. */
typedef struct mcps__root_rules {
    const mcps_value *setting;
    mcps__name_list globs;
} mcps__root_rules;

/* A tool passes if `include` has it or is not in force, and `exclude` does not have it. */
typedef struct mcps__filter {
    bool has_include;
    mcps__name_list include;
    mcps__name_list exclude;
} mcps__filter;

typedef enum mcps__approval {
    MCPS__APPROVAL_NEVER,
    MCPS__APPROVAL_FOR_WRITES,
    MCPS__APPROVAL_ALWAYS
} mcps__approval;

enum {
    MCPS__OWN_FILTER,
    MCPS__FOREIGN_FILTER, /* Hermes's `tools` in another client's entry, which can only restrict */
    MCPS__HOST_FILTER,
    MCPS__FILTER_COUNT
};

struct mcps_tool_policy {
    mcps_doc *arena;
    const mcps_server *server;
    const mcps__dialect *dialect;
    mcps_setting_fault_fn on_fault; /* these two only while it is made */
    void *user;

    mcps__filter filters[MCPS__FILTER_COUNT];
    bool keeps_none;
    mcps__root_rules switches;
    mcps__root_rules permissions;

    mcps_trust trust;
    mcps__approval approval;
    mcps__name_list approved; /* the tools that `approval` does not apply to */
    const mcps_value *tool_settings;
};

void mcps__report_setting(const mcps_tool_policy *policy, const mcps_value *setting, bool is_fatal,
                          const char *message);

/* The value of the last glob that matches; NULL if none does. Without memory it is the mapping
 * itself, which allows nothing. */
const mcps_value *mcps__root_rule_for(const mcps_tool_policy *policy, const mcps__root_rules *rules,
                                      mcps_str tool);

/* True for a string that is `word`, trimmed and in any case. */
bool mcps__says(const mcps_value *value, const char *word);

/* True if the include list is in force, and its client then passes over the exclude list. */
bool mcps__ignores_exclude(const mcps_tool_policy *policy);

/* True if a value of one of these fields, given as bits, lets a call run without asking. */
bool mcps__approves_in_advance(uint64_t fields, const mcps_value *value);

void mcps__read_filters(mcps_tool_policy *policy);
void mcps__read_approvals(mcps_tool_policy *policy);

#endif
