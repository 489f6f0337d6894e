#include "platform/windows/win32.h"

#include "platform/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

/* CreateDirectory() keeps room for a short name. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13, MOST_AT_ONCE = 1 << 20 };

int mcpl_last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_CANT_ACCESS_FILE:
    case ERROR_INVALID_OWNER:
    case ERROR_PRIVILEGE_NOT_HELD:
    case ERROR_ELEVATION_REQUIRED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EACCES;
    case ERROR_NOT_READY:
        return ENODEV;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH:
        return ENOEXEC;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

static wchar_t *allocate(size_t length)
{
    wchar_t *text = calloc(length + 1, sizeof *text);

    if (!text)
        SetLastError(ERROR_OUTOFMEMORY);
    return text;
}

wchar_t *mcpl_widen(const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = allocate((size_t)length);

    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

static void mark_as_long(wchar_t *path, size_t length)
{
    bool is_share = path[0] == L'\\';
    /* A share's path keeps one of its two backslashes. */
    const wchar_t *mark = is_share ? L"\\\\?\\UNC" : L"\\\\?\\";

    if (is_share && (path[2] == L'?' || path[2] == L'.'))
        return;
    wmemmove(path + wcslen(mark), path + is_share, length + 1 - is_share);
    wmemcpy(path, mark, wcslen(mark));
}

wchar_t *mcpl_widen_path(const char *path)
{
    wchar_t *given = mcpl_widen(path);
    DWORD room = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = room ? allocate(room + sizeof "\\\\?\\UNC") : NULL;
    DWORD length = full ? GetFullPathNameW(given, room, full, NULL) : 0;

    if (length > LONGEST_PLAIN_PATH && length < room)
        mark_as_long(full, length);
    free(given);
    return full;
}

void mcpl_put_narrowed(mcpu_buf *out, const wchar_t *text)
{
    int length = (int)wcslen(text);
    int size = WideCharToMultiByte(CP_UTF8, 0, text, length, NULL, 0, NULL, NULL);
    char *room = mcpu_grow(out, (size_t)size);

    if (room)
        WideCharToMultiByte(CP_UTF8, 0, text, length, room, size, NULL, NULL);
}

int mcpl_open_existing(HANDLE *out, const char *path, DWORD access, DWORD flags)
{
    wchar_t *wide = mcpl_widen_path(path);

    *out = wide ? CreateFileW(wide, access, MCPL_SHARE_ALL, NULL, OPEN_EXISTING,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL)
                : INVALID_HANDLE_VALUE;

    int error = *out == INVALID_HANDLE_VALUE ? mcpl_last_error() : 0;
    free(wide);
    return error;
}

int mcpl_write_all(HANDLE file, mcps_str bytes)
{
    if (mcpl_is_console(file))
        return mcpl_write_console(file, bytes);
    for (DWORD written; bytes.size; bytes = mcpu_from(bytes, written))
        if (!WriteFile(file, bytes.data, (DWORD)mcpu_slice(bytes, 0, MOST_AT_ONCE).size, &written,
                       NULL))
            return mcpl_last_error();
    return 0;
}

static void put_plain_path(mcpu_buf *out, const wchar_t *path)
{
    mcpu_buf narrow = mcpu_buf_make(NULL);

    mcpl_put_narrowed(&narrow, path);

    mcps_str text = mcpu_buf_text(&narrow);
    if (mcpu_starts(text, "\\\\?\\UNC\\")) {
        mcpu_putc(out, '/');
        text = mcpu_from(text, strlen("\\\\?\\UNC"));
    } else if (mcpu_starts(text, "\\\\?\\")) {
        text = mcpu_from(text, strlen("\\\\?\\"));
    }
    mcpl_put_with_slashes(out, text);
    mcpu_buf_fail(out, mcpu_buf_finish(&narrow));
}

int mcpl_put_final_path(mcpu_buf *out, const char *path)
{
    HANDLE file;
    int error = mcpl_open_existing(&file, path, 0, 0);

    if (error)
        return error;

    DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    /* Some drivers, as of RAM disks, cannot tell. */
    wchar_t *final = room > 1 ? allocate(room) : mcpl_widen_path(path);
    if (final && (room == 1 || GetFinalPathNameByHandleW(file, final, room, 0)))
        put_plain_path(out, final);
    else
        error = mcpl_last_error();
    free(final);
    CloseHandle(file);
    return error;
}

bool mcpl_is_link(const char *path)
{
    FILE_ATTRIBUTE_TAG_INFO info;
    HANDLE file;

    if (mcpl_open_existing(&file, path, FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT) != 0)
        return false;

    bool is_link = GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info) &&
                   (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
                   IsReparseTagNameSurrogate(info.ReparseTag);
    CloseHandle(file);
    return is_link;
}
