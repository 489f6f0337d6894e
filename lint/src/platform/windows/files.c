#include "platform/paths.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <stdlib.h>

enum { READ_SIZE = 64 * 1024, MOST_AT_ONCE = 16 << 20 };

/* `*size` is 0 at the end. */
static int read_some(HANDLE file, char *bytes, size_t room, size_t *size)
{
    DWORD got = 0;
    bool is_read = ReadFile(file, bytes, (DWORD)min(room, MOST_AT_ONCE), &got, NULL);

    *size = is_read ? got : 0;
    return is_read || GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF
               ? 0
               : mcpl_last_error();
}

int mcpl_read_input(char *bytes, size_t room, size_t *size)
{
    return read_some(GetStdHandle(STD_INPUT_HANDLE), bytes, room, size);
}

static int read_all(mcpu_buf *out, HANDLE file, size_t limit)
{
    LARGE_INTEGER size;

    if (GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size))
        mcpu_buf_reserve(out, ((size_t)size.QuadPart < limit ? (size_t)size.QuadPart : limit) + 1);
    while (out->size <= limit) {
        if (out->capacity - out->size < 2 && !mcpu_buf_reserve(out, READ_SIZE))
            return ENOMEM;

        size_t room = min(out->capacity - out->size - 1, limit + 1 - out->size);
        size_t got;
        int error = read_some(file, out->data + out->size, room, &got);
        if (got == 0)
            return error;
        out->size += got;
    }
    return 0;
}

int mcpl_read_file(mcpu_buf *out, const char *path, size_t limit)
{
    HANDLE file;

    if (strcmp(path, "-") == 0)
        return read_all(out, GetStdHandle(STD_INPUT_HANDLE), limit);

    int error = mcpl_open_existing(&file, path, GENERIC_READ, 0);
    if (!error) {
        error = read_all(out, file, limit);
        CloseHandle(file);
    }
    return error && mcpl_file_kind_of(path) == MCPL_DIRECTORY ? EISDIR : error;
}

static int list_matches(mcpu_buf *out, const wchar_t *pattern)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);

    /* The root of an empty drive has not even a `.`. */
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : mcpl_last_error();
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0) {
            mcpl_put_narrowed(out, entry.cFileName);
            mcpu_putc(out, '/');
        }
    } while (FindNextFileW(search, &entry));

    int error = GetLastError() == ERROR_NO_MORE_FILES ? 0 : mcpl_last_error();
    FindClose(search);
    return out->status == MCPS_OK ? error : ENOMEM;
}

int mcpl_list_directory(mcpu_buf *out, const char *path)
{
    mcpu_buf pattern = mcpu_buf_make(NULL);

    mcpl_put_joined(&pattern, mcps_cstr(path), mcps_cstr("*"));

    wchar_t *wide = pattern.status == MCPS_OK ? mcpl_widen_path(pattern.data) : NULL;
    int error = wide ? list_matches(out, wide) : pattern.status ? ENOMEM : mcpl_last_error();
    free(wide);
    mcpu_buf_dispose(&pattern);
    return error;
}

/* Of the name itself, if it is a link. */
static int read_attributes(DWORD *out, const char *path)
{
    wchar_t *wide = mcpl_widen_path(path);

    *out = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;

    int error = *out == INVALID_FILE_ATTRIBUTES ? mcpl_last_error() : 0;
    free(wide);
    return error;
}

int mcpl_probe_directory(const char *path, bool *is_directory)
{
    DWORD attributes;
    int error = read_attributes(&attributes, path);

    *is_directory = !error && (attributes & FILE_ATTRIBUTE_DIRECTORY) &&
                    !((attributes & FILE_ATTRIBUTE_REPARSE_POINT) && mcpl_is_link(path));
    /* A file may be removed during a walk. One that is locked, as pagefile.sys, is no folder. */
    return error == ENOENT || (error && GetLastError() == ERROR_SHARING_VIOLATION) ? 0 : error;
}

void mcpl_put_real_directory(mcpu_buf *out, const char *path)
{
    mcpu_buf real = mcpu_buf_make(NULL);
    int error = mcpl_put_final_path(&real, path);

    if (!error)
        mcpl_put_folder(out, mcpu_buf_text(&real));
    mcpu_buf_fail_if(out, mcpu_buf_finish(&real) != MCPS_OK || error == ENOMEM);
}

mcpl_file_kind mcpl_file_kind_of(const char *path)
{
    mcpl_file_state state;
    DWORD attributes;

    if (mcpl_read_file_state(&state, path, -1) == 0)
        return state.kind == MCPL_FILE ? MCPL_PROGRAM : state.kind;
    /* Such as the alias of a program from the Store, which can be run but not opened. */
    if (read_attributes(&attributes, path) != 0)
        return MCPL_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? MCPL_DIRECTORY : MCPL_PROGRAM;
}

int mcpl_make_directory(const char *path)
{
    wchar_t *wide = mcpl_widen_path(path);
    int error = wide && CreateDirectoryW(wide, NULL) ? 0 : mcpl_last_error();

    free(wide);
    return error;
}
