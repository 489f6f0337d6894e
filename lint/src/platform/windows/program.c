#include "platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

/* The C library's own wide arguments. CommandLineToArgvW() would load all of shell32. */
#include <corecrt_startup.h>

/* One block, with the texts after the list. NULL without memory. */
static const char *const *narrow_all(wchar_t *const *texts)
{
    mcpu_buf block = mcpu_buf_make(NULL);
    size_t count = 0;

    while (texts[count])
        count++;
    mcpu_put_repeated(&block, '\0', (count + 1) * sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        mcpl_put_narrowed(&block, texts[i]);
        mcpu_putc(&block, '\0');
    }

    const char **list = (const char **)(void *)mcpu_buf_take(&block);
    for (size_t i = 0; list && i < count; i++)
        list[i] = i ? strchr(list[i - 1], '\0') + 1 : (const char *)(list + count + 1);
    return list;
}

const char *const *mcpl_start_program(int argc, char **argv)
{
    static const char *const *words;

    /* These are in the legacy code page, which lacks most letters. */
    (void)argc, (void)argv;
    for (int stream = 0; stream <= 2; stream++)
        (void)_setmode(stream, _O_BINARY);
    mcpl_ready_console();
    if (_configure_wide_argv(_crt_argv_unexpanded_arguments) == 0)
        words = narrow_all(__wargv);
    return words ? words + (*words != NULL) : NULL;
}

bool mcpl_is_on_macos(void)
{
    return false;
}

bool mcpl_is_on_windows(void)
{
    return true;
}

static BOOL CALLBACK read_environment(INIT_ONCE *once, void *out, void **context)
{
    wchar_t *entries = GetEnvironmentStringsW();

    (void)once, (void)context;
    for (const wchar_t *entry = entries; entry && *entry; entry += wcslen(entry) + 1) {
        mcpl_put_narrowed(out, entry);
        mcpu_putc(out, '\0');
    }
    if (entries)
        FreeEnvironmentStringsW(entries);
    return TRUE;
}

const char *mcpl_getenv(const char *name)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    static mcpu_buf entries;

    InitOnceExecuteOnce(&once, read_environment, &entries, NULL);

    mcps_str rest = mcpu_buf_text(&entries);
    for (mcps_str entry; entries.status == MCPS_OK && rest.size;
         rest = mcpu_from(rest, entry.size + 1)) {
        entry = mcps_cstr(rest.data);
        if (*name && mcpu_starts_nocase(entry, name) && mcpu_byte(entry, strlen(name)) == '=')
            return entry.data + strlen(name) + 1;
    }
    return NULL;
}
