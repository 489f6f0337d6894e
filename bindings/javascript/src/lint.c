/* The linter, on files in memory. Each function takes a path and its content, a client to write
 * for, `option_count` words of the command line, and then each other file's path and content. */
#include "glue.h"

#include <mcplint.h>

#include <errno.h>
#include <stdlib.h>

enum { PATH, CONTENT, CLIENT, FIRST_OPTION };

/* As in lib/lint.js. */
typedef enum job { CHECK, FIX_STRING, FIX_BYTES, CONVERT, RECOGNISE } job;

/* What follows a folder's name in a path under it; NULL for any other path. */
static const char *within(const char *folder, const char *path)
{
    size_t size = strlen(folder);

    if (strcmp(folder, ".") == 0)
        return *path == '/' || strncmp(path, "../", strlen("../")) == 0 ? NULL : path;
    if (strcmp(folder, "/") == 0)
        size = 0;
    return strncmp(path, folder, size) == 0 && path[size] == '/' ? path + size + 1 : NULL;
}

static bool give(const mcps_sink *sink, const char *bytes, size_t size)
{
    return !sink || sink->write(sink->user, bytes, size);
}

/* The paths are sorted, so those under one name in a folder stand together. */
static int list_folder(size_t first_file, const char *folder, const mcps_sink *sink)
{
    mcps_str latest = {"", 0};

    for (size_t i = first_file; i < mcpjs_argument_count(); i += 2) {
        const char *rest = within(folder, mcpjs_argument(i).data);
        mcps_str name = {rest, rest ? strcspn(rest, "/") : 0};

        if (!rest || (name.size == latest.size && memcmp(rest, latest.data, name.size) == 0))
            continue;
        if (!give(sink, name.data, name.size) || !give(sink, "/", 1))
            return ENOMEM;
        latest = name;
    }
    return latest.size ? EISDIR : ENOENT;
}

static int read_file(void *user, const char *path, const mcps_sink *sink)
{
    size_t first_file = *(const size_t *)user;

    for (size_t i = first_file; i < mcpjs_argument_count(); i += 2)
        if (strcmp(mcpjs_argument(i).data, path) == 0)
            return give(sink, mcpjs_argument(i + 1).data, mcpjs_argument(i + 1).size) ? 0 : ENOMEM;
    return list_folder(first_file, path, sink);
}

static void put_span(mcps_position start, mcps_position end)
{
    mcpjs_put(MCPJS_COUNT, start.line);
    mcpjs_put(MCPJS_COUNT, start.column);
    mcpjs_put(MCPJS_COUNT, end.line);
    mcpjs_put(MCPJS_COUNT, end.column);
}

static void put_finding(const mcpl_result *result, size_t index)
{
    mcps_position start;
    mcps_position end;
    const char *text;

    mcpjs_put(MCPJS_ARRAY, 0);
    put_span(mcpl_result_position(result, index), mcpl_result_end(result, index));
    mcpjs_put(MCPJS_ARRAY, 0);
    for (size_t i = 0; (text = mcpl_result_edit(result, index, i, &start, &end)) != NULL; i++) {
        mcpjs_put(MCPJS_ARRAY, 0);
        put_span(start, end);
        mcpjs_put_cstr(text);
        mcpjs_put(MCPJS_END, 0);
    }
    mcpjs_put(MCPJS_END, 0);
    for (mcpl_part part = MCPL_PART_FILE; part <= MCPL_PART_EVIDENCE; part++)
        mcpjs_put_cstr(mcpl_result_text(result, index, part));
    mcpjs_put(MCPJS_END, 0);
}

static mcpjs_reply refuse_unread(const char *path)
{
    mcpu_buf message = {0};

    mcpu_putf(&message, "%s is not among the files", path);

    mcpjs_reply reply = message.status == MCPS_OK ? mcpjs_refuse(mcpu_buf_cstr(&message)) : NULL;
    mcpu_buf_dispose(&message);
    return reply;
}

/* Gives the output and then each finding. */
static mcpjs_reply reply_with(const mcpl_result *result, mcpjs_token output)
{
    int os_error;

    if (!result)
        return NULL;

    const char *failure = mcpl_result_failure(result, &os_error);
    if (failure)
        return os_error ? refuse_unread(failure) : mcpjs_refuse(failure);
    mcpjs_put(MCPJS_ARRAY, 0);
    mcpjs_put_text(output, mcpl_result_output(result));
    for (size_t i = 0; i < mcpl_result_count(result); i++)
        put_finding(result, i);
    mcpjs_put(MCPJS_END, 0);
    return mcpjs_finish(MCPS_OK);
}

static mcpjs_reply recognise(mcpl_session *session)
{
    const char *kind;
    mcps_status status =
        mcpl_session_recognise(&kind, session, mcpjs_argument(PATH).data, mcpjs_argument(CONTENT));

    mcpjs_put_cstr(kind);
    return mcpjs_finish(status);
}

static mcpl_result *result_of(mcpl_session *session, job asked)
{
    const char *path = mcpjs_argument(PATH).data;
    mcps_str content = mcpjs_argument(CONTENT);

    if (asked == CONVERT)
        return mcpl_session_convert(session, path, content, mcpjs_argument(CLIENT).data);
    return asked == CHECK ? mcpl_session_check(session, path, &content)
                          : mcpl_session_fix(session, path, content);
}

MCPJS_EXPORT(lint, job asked, size_t option_count)
{
    size_t first_file = FIRST_OPTION + option_count;
    const char **options = calloc(option_count + 2, sizeof *options);
    mcpl_result *result;

    if (!options)
        return NULL;
    options[0] = "--no-env";
    for (size_t i = 0; i < option_count; i++)
        options[i + 1] = mcpjs_argument(FIRST_OPTION + i).data;

    mcpl_session *session = mcpl_session_open(options, read_file, &first_file, &result);
    if (session && asked != RECOGNISE)
        result = result_of(session, asked);

    mcpjs_reply reply = session && asked == RECOGNISE
                            ? recognise(session)
                            : reply_with(result, asked == FIX_BYTES ? MCPJS_BYTES : MCPJS_STRING);
    mcpl_result_free(result);
    mcpl_session_close(session);
    free(options);
    return reply;
}
