/* A console takes UTF-16. Its code page is left alone, since other programs share it. */
#include "platform/windows/win32.h"

#include "util/utf8.h"

#include <stdlib.h>

enum { MOST_AT_ONCE = 4096, LONGEST_CHARACTER = 4 };

#define COLOUR_MODE (ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING)

static DWORD mode_before;

static void restore_mode(void)
{
    SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), mode_before);
}

void mcpl_ready_console(void)
{
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);

    if (GetConsoleMode(output, &mode_before) && !mcpl_can_show_colour() &&
        atexit(restore_mode) == 0)
        SetConsoleMode(output, mode_before | COLOUR_MODE);
}

bool mcpl_can_show_colour(void)
{
    DWORD mode;

    return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) &&
           (mode & COLOUR_MODE) == COLOUR_MODE;
}

bool mcpl_is_console(HANDLE file)
{
    DWORD mode;

    return GetConsoleMode(file, &mode);
}

/* The size without a last character whose other bytes have yet to come. */
static size_t whole_size(mcps_str text)
{
    size_t start = text.size - 1;

    while (start > 0 && text.size - start < LONGEST_CHARACTER &&
           mcpu_is_continuation(text.data[start]))
        start--;

    unsigned char lead = (unsigned char)text.data[start];
    size_t wanted = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
    return text.size - start < wanted ? start : text.size;
}

int mcpl_write_console(HANDLE console, mcps_str bytes)
{
    static char part[MOST_AT_ONCE];
    static size_t held;
    wchar_t wide[MOST_AT_ONCE];

    while (bytes.size) {
        size_t taken = min(bytes.size, sizeof part - held);

        memcpy(part + held, bytes.data, taken);
        bytes = mcpu_from(bytes, taken);
        held += taken;

        size_t size = whole_size((mcps_str){part, held});
        DWORD length = (DWORD)MultiByteToWideChar(CP_UTF8, 0, part, (int)size, wide, MOST_AT_ONCE);
        held -= size;
        memmove(part, part + size, held);
        if (length && !WriteConsoleW(console, wide, length, &length, NULL))
            return mcpl_last_error();
    }
    return 0;
}

bool mcpl_write_to_stream(void *stream, const char *bytes, size_t size)
{
    HANDLE file = stream == stdout   ? GetStdHandle(STD_OUTPUT_HANDLE)
                  : stream == stderr ? GetStdHandle(STD_ERROR_HANDLE)
                                     : NULL;

    return mcpl_is_console(file) ? mcpl_write_console(file, (mcps_str){bytes, size}) == 0
                                 : fwrite(bytes, 1, size, stream) == size;
}
