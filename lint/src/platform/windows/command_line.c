#include "platform/windows/command_line.h"

#include "platform/programs.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <stdlib.h>

/* A backslash counts as an escape only before a quote. */
static void put_quoted(mcpu_buf *line, const char *word)
{
    size_t backslashes = 0;

    mcpu_putc(line, '"');
    for (; *word; word++) {
        if (*word == '"')
            mcpu_put_repeated(line, '\\', backslashes + 1);
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        mcpu_putc(line, *word);
    }
    mcpu_put_repeated(line, '\\', backslashes);
    mcpu_putc(line, '"');
}

static void put_word(mcpu_buf *line, const char *word)
{
    if (*word && mcpu_span_alnum(mcps_cstr(word), "-_./\\:@+") == strlen(word))
        mcpu_puts(line, word);
    else
        put_quoted(line, word);
}

/* Never in the working directory, which may be a stranger's repository. */
static int find_program(mcpu_buf *program, mcps_str name)
{
    mcpl_program_search search = {&(mcpl_files){0}, mcps_cstr(mcpl_getenv("PATHEXT"))};
    bool is_found = mcpl_has_separator(name)
                        ? mcpl_find_program_in(&search, mcps_cstr(""), name) == MCPL_PROGRAM
                        : mcpl_find_program_on(&search, mcps_cstr(mcpl_getenv("PATH")), name);
    wchar_t *full = is_found ? mcpl_widen_path(search.path.data) : NULL;

    if (full)
        mcpl_put_narrowed(program, full);
    mcpu_buf_dispose(&search.path);
    free(full);
    return !is_found ? ENOENT : full ? 0 : ENOMEM;
}

static void put_interpreter(mcpu_buf *program)
{
    wchar_t folder[MAX_PATH] = L"";

    GetSystemDirectoryW(folder, MAX_PATH);
    mcpu_truncate(program, 0);
    mcpl_put_narrowed(program, folder);
    mcpu_puts(program, "\\cmd.exe");
}

/* cmd.exe acts on these even between quotes. */
static bool is_safe_for_batch(const char *word)
{
    return !mcpu_has_any(mcps_cstr(word), "\"%\r\n");
}

int mcpl_put_command_line(mcpu_buf *program, mcpu_buf *line, const char *const *argv)
{
    int error = find_program(program, mcps_cstr(argv[0]));
    mcps_str path = mcpu_buf_text(program);
    bool is_batch = mcpu_ends_nocase(path, ".cmd") || mcpu_ends_nocase(path, ".bat");
    bool is_safe = is_safe_for_batch(path.data);

    mcpu_puts(line, is_batch ? "cmd.exe /d /v:off /s /c \"" : "");
    put_quoted(line, path.data);
    while (*++argv) {
        mcpu_putc(line, ' ');
        put_word(line, *argv);
        is_safe = is_safe && is_safe_for_batch(*argv);
    }
    if (is_batch) {
        mcpu_putc(line, '"');
        put_interpreter(program);
    }
    if (program->status != MCPS_OK || line->status != MCPS_OK)
        return ENOMEM;
    return is_batch && !is_safe ? EINVAL : error;
}
