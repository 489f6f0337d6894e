/* libmcplint: what `mcp-lint PATH` finds, as data. It runs nothing and opens no socket. Threads may
 * call it at the same time, as long as none changes the process environment. */
#ifndef MCPLINT_H
#define MCPLINT_H

#include <mcpschema/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The findings of one check, or why it could not run. Its texts live as long as it does. */
typedef struct mcpl_result mcpl_result;

/** The texts of a finding, named as in the output of `--format json`. */
typedef enum mcpl_part {
    MCPL_PART_FILE = 0,
    MCPL_PART_SEVERITY = 1, /* "note", "warning" or "error" */
    MCPL_PART_RULE = 2,
    MCPL_PART_MESSAGE = 3,
    MCPL_PART_HINT = 4,
    MCPL_PART_PATH = 5, /* from here on, each only where it applies */
    MCPL_PART_TOOL = 6,
    MCPL_PART_POINTER = 7,
    MCPL_PART_TARGET = 8
} mcpl_part;

/**
 * Checks a config, a dump, or the configs under a directory, by the nearest `.mcp-lint.yaml`.
 *
 * @param content  If not NULL, it is checked in place of what the file holds.
 * @param options  NULL, or a list that ends with NULL. Each is one word of the command line:
 *                 `--no-env`, `--check-env`, or NAME=VALUE for `--dialect`, `--env-file`,
 *                 `--target`, `--max-loss`, `--protocol`, `--name-prefix`, `--config`, `--server`.
 * @return NULL if memory ran out.
 */
MCPS_API mcpl_result *mcpl_check(const char *path, const mcps_str *content,
                                 const char *const *options);
MCPS_API void mcpl_result_free(mcpl_result *result);

/**
 * NULL if the check ran. Otherwise there are no findings, and this says why.
 *
 * @param os_error  If not NULL, receives the errno value where a file could not be read, and the
 *                  text is then that file's path; otherwise 0.
 */
MCPS_API const char *mcpl_result_failure(const mcpl_result *result, int *os_error);

MCPS_API size_t mcpl_result_count(const mcpl_result *result);

/** NULL if there is none. Apart from the file's name, it is printable UTF-8 and holds no secret. */
MCPS_API const char *mcpl_result_text(const mcpl_result *result, size_t index, mcpl_part part);

MCPS_API mcps_position mcpl_result_position(const mcpl_result *result, size_t index);

#ifdef __cplusplus
}
#endif

#endif
