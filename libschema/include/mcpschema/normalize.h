/* Rewrites tool schemas into the form that most model providers take. */
#ifndef MCPSCHEMA_NORMALIZE_H
#define MCPSCHEMA_NORMALIZE_H

#include <mcpschema/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The steps run in this order. */
enum {
    MCPS_STEP_DEFINITIONS = 1 << 0,           /* `definitions` to `$defs` */
    MCPS_STEP_STRIP_NULLABLE = 1 << 1,        /* one schema or null, to that schema */
    MCPS_STEP_COLLAPSE_CONST_UNIONS = 1 << 2, /* a union of constants, to `enum` */
    MCPS_STEP_REPAIR_OBJECTS = 1 << 3,        /* `type`, `properties` and `required` */
    MCPS_STEPS_BASIC = 0xF,
    /** Not a step: leaves out the `nullable: true` that marks where null was accepted. */
    MCPS_NO_NULLABLE_HINT = 1 << 16
};

/** What an edit costs, from best to worst. */
typedef enum mcps_loss {
    MCPS_LOSS_EXACT = 0,    /* accepts the same arguments */
    MCPS_LOSS_MAPPED = 1,   /* the same, once they have gone through a reverse map */
    MCPS_LOSS_NARROWER = 2, /* accepts only arguments that the original accepts */
    MCPS_LOSS_LOSSY = 3     /* a constraint was dropped */
} mcps_loss;

typedef struct mcps_edit mcps_edit;

/**
 * Runs the chosen steps until they change nothing more. The result shares every untouched subtree
 * with `schema`, and its root is `schema` itself when there was nothing to do.
 *
 * @param out     Receives a new reference that keeps `doc` alive; NULL on failure.
 * @param doc     Owns `schema`.
 * @param schema  NULL for a missing schema, which the repair step makes an empty object schema.
 * @return MCPS_OK, MCPS_ERR_NOMEM, or MCPS_ERR_LIMIT for a schema that does not settle.
 */
MCPS_API mcps_status mcps_normalize(mcps_doc **out, mcps_doc *doc, const mcps_value *schema,
                                    unsigned steps);

/** The edits that made a result, in order; NULL past the last. They live as long as `result`. */
MCPS_API const mcps_edit *mcps_edit_at(const mcps_doc *result, size_t index);

/** Writes the JSON pointer of the edited schema object, as the edit's step found it. */
MCPS_API mcps_status mcps_edit_pointer(const mcps_edit *edit, mcps_sink sink);

/** The step's name, such as "strip-nullable". Static, as is the next one. */
MCPS_API const char *mcps_edit_rule(const mcps_edit *edit);
MCPS_API const char *mcps_edit_summary(const mcps_edit *edit);
MCPS_API mcps_loss mcps_edit_loss(const mcps_edit *edit);

/** "exact", "mapped", "narrower" or "lossy". */
MCPS_API const char *mcps_loss_name(mcps_loss loss);

#ifdef __cplusplus
}
#endif

#endif
