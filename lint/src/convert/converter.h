/* What the parts of the converter share. Each part reads some fields of the source's model and
 * sets some of the target's. Whatever no part has taken is reported at the end, so that a key which
 * is added to a dialect's table cannot be lost in silence. */
#ifndef MCPL_CONVERT_CONVERTER_H
#define MCPL_CONVERT_CONVERTER_H

#include "base/trie.h"
#include "engine/run.h"
#include "entry/policy.h"

/* Entries with distinct names, in order: a mapping's members, or a list of names. */
typedef struct mcpl_named {
    mcpu_buf entries;
    mcps__trie names;
} mcpl_named;

/* The server that is being converted. */
typedef struct mcpl_draft {
    const mcps_server *source;
    mcps_tool_policy *policy; /* what the source means; the runtime reads it the same way */
    mcps_transport transport;
    uint64_t taken; /* MCPS__FIELD_BIT() of the source's fields */
    const mcps_value
        *foreign_trust; /* the key `trust`, if it was taken though the source lacks it */
    mcps__ref fields[MCPS__FIELD_COUNT]; /* the target's */
    mcpl_named env_names;                /* for the target's MCPS_FIELD_ENV_NAMES */
    mcps__trie declared;                 /* under `must_be_declared`: the source's names */
    mcpu_buf inputs;                     /* of mcps_str: the ids that it asks for */
    bool is_off;
    bool is_listed_off;
    bool loses_filter;
    const char *left_out; /* why, if it is */
} mcpl_draft;

/* What is kept of a draft, for a caller that lays the servers out itself. */
typedef struct mcpl_drafted {
    const mcps_server *source;
    mcps_str name;
    mcps_transport transport;
    const mcps_value *inputs; /* a list of their declarations */
    bool is_off;
    bool is_listed_off;
    bool loses_filter; /* some of its filter could not be carried */
    bool left_out;     /* its switch, approvals and filters are drafted all the same */
    mcps__ref fields[MCPS__FIELD_COUNT];
} mcpl_drafted;

typedef struct mcpl_converter {
    mcpl_run run;
    const mcps__dialect *from;
    const mcps__dialect *to;
    mcps_doc *doc; /* holds the output's values */
    size_t bytes;  /* of source text processed; an alias counts at each use */
    mcpl_draft server;
    bool keeps_drafts;
    mcpu_buf drafts; /* of mcpl_drafted, one for each of the source's servers */
    bool marks_secrets;
    mcpu_buf secrets; /* of what secrets.c has marked and not yet reported */
    mcps__trie secret_places;
} mcpl_converter;

/* convert.c: the steps of mcpl_convert(). The first is false without memory, and then ends it. */

bool mcpl_converter_start(mcpl_converter *cv, mcpl_report *losses, mcpl_linter *linter,
                          mcps_config *config, const mcps__dialect *to);

/* Returns the root of a complete file. */
const mcps_value *mcpl_convert_servers(mcpl_converter *cv);
mcps_status mcpl_converter_finish(mcpl_converter *cv);

/* Fields under a dialect's keys, in its table's order; NULL if none is set. */
const mcps_value *mcpl_lay_out(mcps_doc *doc, const mcps__dialect *to, mcps_transport transport,
                               const mcps__ref *fields);

/* secrets.c: `text` goes into the output uncopied. Nothing is marked unless `marks_secrets`. */

void mcpl_mark_secret(mcpl_converter *cv, const mcpl_setting *origin, mcps_str text);
bool mcpl_is_secret(const mcpl_converter *cv, const mcps_value *value);

/* The credential itself, as a part of a marked value's text. */
mcps_str mcpl_secret_part(const mcpl_converter *cv, const mcps_value *secret);
void mcpl_report_secret(mcpl_converter *cv, const mcps_value *secret, mcpl_severity severity,
                        const char *outcome);

/* converter.c */

mcpl_named mcpl_named_make(const mcpl_converter *cv);
void mcpl_named_dispose(mcpl_converter *cv, mcpl_named *named);

/* False for a name that is there already. Without a value the entry is a list's item. */
bool mcpl_named_add(mcpl_converter *cv, mcpl_named *named, mcps_str name, const mcps_value *value);

/* Consume the entries; NULL if there are none. */
const mcps_value *mcpl_named_list(mcpl_converter *cv, mcpl_named *named);
const mcps_value *mcpl_named_map(mcpl_converter *cv, mcpl_named *named);

/* Both messages follow the setting's path. Only the first reason to leave a server out is
 * reported. */
void mcpl_report_loss(mcpl_converter *cv, mcpl_severity severity, const mcpl_setting *setting,
                      const char *format, ...) MCPU_PRINTF(4, 5);
void mcpl_leave_out(mcpl_converter *cv, const char *format, ...) MCPU_PRINTF(2, 3);

/* The source's setting, or NULL if it is absent, null or for the other transport. */
const mcpl_setting *mcpl_source(const mcpl_converter *cv, mcps_field field);

/* The same, and marks it as handled: the caller must convert it or report its loss. */
const mcpl_setting *mcpl_take(mcpl_converter *cv, mcps_field field);

/* The target's key, or NULL if it has none for this server's transport. */
const mcps__key *mcpl_target(const mcpl_converter *cv, mcps_field field);
bool mcpl_key_applies(const mcps__key *key, mcps_transport transport);

/* A scalar as the text that was meant. False for anything else, and for what cannot be written. */
bool mcpl_scalar_text(mcpl_converter *cv, const mcps_value *value, mcps_str *out);

/* phrase.c */

/* Text that may hold references. */
typedef struct mcpl_phrase {
    const mcpl_setting *setting; /* where it came from */
    mcps_str text;
    unsigned forms;     /* those that are references here */
    bool only_declared; /* and only if the draft's `declared` has the name */
} mcpl_phrase;

/* `field` is the one that the setting is, or lies under. False as for mcpl_scalar_text(). */
bool mcpl_phrase_of(mcpl_converter *cv, const mcpl_setting *setting, mcps_field field,
                    mcpl_phrase *out);

/* A reference to the variable that a value names, after `prefix`. False if it is no name. */
bool mcpl_phrase_naming(mcpl_converter *cv, const mcpl_setting *setting, const mcps_value *name,
                        const char *prefix, mcpl_phrase *out);
bool mcpl_phrase_has_reference(const mcpl_converter *cv, const mcpl_phrase *phrase);

/* True if the phrase is `prefix` and one environment variable, which is `wanted` unless that is
 * NULL. The caller then carries it by its name. */
bool mcpl_phrase_as_name(mcpl_converter *cv, const mcpl_phrase *phrase, const char *prefix,
                         const mcps_str *wanted, mcps_str *name);

/* The phrase for a field of the target. Or NULL, with a reason in `*why`, worded to follow the
 * setting's path. */
const mcps_value *mcpl_translate(mcpl_converter *cv, const mcpl_phrase *phrase, mcps_field field,
                                 const char **why);

/* The same from a setting, which is reported as dropped if it cannot be translated. */
const mcps_value *mcpl_carry_text(mcpl_converter *cv, const mcpl_setting *setting, mcps_field from,
                                  mcps_field to);

/* The parts, each in the file of its name. */

void mcpl_convert_address(mcpl_converter *cv);
void mcpl_convert_environment(mcpl_converter *cv);
void mcpl_convert_headers(mcpl_converter *cv);
void mcpl_convert_filters(mcpl_converter *cv);
void mcpl_convert_gates(mcpl_converter *cv);
void mcpl_convert_plain_fields(mcpl_converter *cv);
void mcpl_report_leftovers(mcpl_converter *cv);

/* leftovers.c: what the loss of a known key exposes, if it is one client's own restriction. */
const char *mcpl_exposure_by_name(const mcpl_setting *setting);

/* environment.c: before any phrase is read, and after the last is written. */
void mcpl_collect_declared(mcpl_converter *cv);
void mcpl_report_unused_names(mcpl_converter *cv);

enum { MCPL_DECLARED, MCPL_USED }; /* what `declared` has for a name */

#endif
