#include "platform/paths.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_NAMES_TRIED = 100 };

#define SECURITY_PARTS                                                                             \
    (OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION)

/* Those that CreateFile() can give a new file, and those that it cannot. */
#define COPIED_ATTRIBUTES                                                                          \
    (FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED)
#define UNCOPIED_ATTRIBUTES                                                                        \
    (FILE_ATTRIBUTE_ENCRYPTED | FILE_ATTRIBUTE_COMPRESSED | FILE_ATTRIBUTE_REPARSE_POINT)

static int error_of(BOOL succeeded)
{
    return succeeded ? 0 : mcpl_last_error();
}

static int close_after(HANDLE file, int error)
{
    return !CloseHandle(file) && !error ? mcpl_last_error() : error;
}

static HANDLE handle_of(int descriptor)
{
    return GetStdHandle(descriptor == 0   ? STD_INPUT_HANDLE
                        : descriptor == 1 ? STD_OUTPUT_HANDLE
                                          : STD_ERROR_HANDLE);
}

int mcpl_read_link(mcpu_buf *out, const char *path)
{
    if (!mcpl_is_link(path))
        return EINVAL;

    /* A link that leads nowhere must not pass for a free name, and be replaced. */
    int error = mcpl_put_final_path(out, path);
    return error == ENOENT ? ENXIO : error;
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static int read_state(mcpl_file_state *out, HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;

    if (GetFileType(file) != FILE_TYPE_DISK) {
        out->kind = MCPL_SPECIAL;
        return 0;
    }
    if (!GetFileInformationByHandle(file, &info) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return mcpl_last_error();
    *out = (mcpl_file_state){
        .kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? MCPL_DIRECTORY : MCPL_FILE,
        .device = info.dwVolumeSerialNumber,
        .inode = joined(info.nFileIndexHigh, info.nFileIndexLow),
        .links = info.nNumberOfLinks,
        .mode = info.dwFileAttributes,
        .size = joined(info.nFileSizeHigh, info.nFileSizeLow),
        .written_at = (uint64_t)times.LastWriteTime.QuadPart,
        .changed_at = (uint64_t)times.ChangeTime.QuadPart,
    };
    return 0;
}

int mcpl_read_file_state(mcpl_file_state *out, const char *path, int descriptor)
{
    HANDLE file;

    *out = (mcpl_file_state){MCPL_MISSING};
    if (descriptor >= 0)
        return read_state(out, handle_of(descriptor));

    int error = mcpl_open_existing(&file, path, FILE_READ_ATTRIBUTES, 0);
    return error == ENOENT ? 0 : error ? error : close_after(file, read_state(out, file));
}

int mcpl_check_writable(const char *path)
{
    HANDLE file;
    int error = mcpl_open_existing(&file, path, GENERIC_WRITE, 0);

    return error ? error : close_after(file, 0);
}

static int write_durably(HANDLE file, mcps_str bytes)
{
    int error = mcpl_write_all(file, bytes);

    return close_after(file,
                       error ? error : error_of(SetEndOfFile(file) && FlushFileBuffers(file)));
}

int mcpl_overwrite_file(const char *path, mcps_str bytes)
{
    HANDLE file;
    int error = mcpl_open_existing(&file, path, GENERIC_WRITE, 0);

    return error ? error : write_durably(file, bytes);
}

int mcpl_write_stream(const char *path, int descriptor, mcps_str bytes)
{
    HANDLE file;

    if (descriptor >= 0)
        return mcpl_write_all(handle_of(descriptor), bytes);

    int error = mcpl_open_existing(&file, path, GENERIC_WRITE, 0);
    return error ? error : close_after(file, mcpl_write_all(file, bytes));
}

int mcpl_rename_file(const char *from, const char *to)
{
    wchar_t *source = mcpl_widen_path(from);
    wchar_t *target = source ? mcpl_widen_path(to) : NULL;
    int error = error_of(
        target && MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));

    free(source);
    free(target);
    /* An editor or a virus scanner has the old file open. */
    return error == EACCES && mcpl_check_writable(to) == 0 ? EBUSY : error;
}

int mcpl_exchange_files(const char *a, const char *b)
{
    (void)a, (void)b;
    return ENOTSUP;
}

/* The rename has been written through already. */
void mcpl_sync_directory_of(const char *path)
{
    (void)path;
}

struct mcpl_temporary {
    mcpl_temporary *next;
    mcpl_temporary **link; /* what points to it */
    mcpu_buf path;
    wchar_t *wide_path;
    bool is_kept;
};

/* Ctrl-C runs its handler on a thread of its own, which waits for this lock. */
static SRWLOCK lock = SRWLOCK_INIT;
static unsigned holds;
static mcpl_temporary *temporaries;

/* It keeps the lock, so that no write begins before the process has ended. */
static BOOL WINAPI remove_temporaries_and_end(DWORD event)
{
    (void)event;
    AcquireSRWLockExclusive(&lock);
    for (const mcpl_temporary *t = temporaries; t; t = t->next)
        if (!t->is_kept)
            DeleteFileW(t->wide_path);
    return FALSE;
}

void mcpl_hold_signals(void)
{
    static bool is_handled;

    is_handled = is_handled || SetConsoleCtrlHandler(remove_temporaries_and_end, TRUE);
    if (holds++ == 0)
        AcquireSRWLockExclusive(&lock);
}

void mcpl_release_signals(void)
{
    if (--holds == 0)
        ReleaseSRWLockExclusive(&lock);
}

/* What a new file takes over from the one that it replaces. */
typedef struct inheritance {
    SECURITY_ATTRIBUTES security;
    DWORD attributes;
} inheritance;

/* Such as the mark of a downloaded file. */
static bool has_more_streams(const wchar_t *path)
{
    WIN32_FIND_STREAM_DATA stream;
    HANDLE search = FindFirstStreamW(path, FindStreamInfoStandard, &stream, 0);

    if (search == INVALID_HANDLE_VALUE)
        return false;

    bool has_more = FindNextStreamW(search, &stream);
    FindClose(search);
    return has_more;
}

/* The caller frees the security descriptor. */
static int read_inheritance(inheritance *out, const char *path)
{
    wchar_t *wide = mcpl_widen_path(path);
    DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    DWORD size = 0;
    int error = ENOTSUP;

    if (!(attributes & UNCOPIED_ATTRIBUTES) && !has_more_streams(wide)) {
        GetFileSecurityW(wide, SECURITY_PARTS, NULL, 0, &size);

        void *descriptor = size ? malloc(size) : NULL;
        if (descriptor && GetFileSecurityW(wide, SECURITY_PARTS, descriptor, size, &size))
            error = 0;
        out->security.lpSecurityDescriptor = descriptor;
        out->attributes = attributes & COPIED_ATTRIBUTES;
    }
    free(wide);
    return error;
}

static int create_file(mcpl_temporary *temporary, HANDLE *file, const char *beside,
                       inheritance *inherited)
{
    int error = EEXIST;

    for (DWORD tries = 0; error == EEXIST && tries < MOST_NAMES_TRIED; tries++) {
        LARGE_INTEGER now;

        QueryPerformanceCounter(&now);
        mcpu_truncate(&temporary->path, 0);
        mcpu_putf(&temporary->path, "%.*s" MCPL_TEMPORARY_PREFIX "%08lx",
                  MCPU_SHOW(mcpl_folder_of(mcps_cstr(beside))), now.LowPart + tries);
        if (temporary->path.status != MCPS_OK)
            return ENOMEM;
        free(temporary->wide_path);
        temporary->wide_path = mcpl_widen_path(temporary->path.data);
        if (!temporary->wide_path)
            return mcpl_last_error();
        *file = CreateFileW(temporary->wide_path, GENERIC_WRITE, MCPL_SHARE_ALL,
                            &inherited->security, CREATE_NEW, inherited->attributes, NULL);
        error = error_of(*file != INVALID_HANDLE_VALUE);
    }
    return error;
}

static int create_temporary(mcpl_temporary **out, HANDLE *file, const char *beside,
                            inheritance *inherited)
{
    mcpl_temporary *temporary = *out = calloc(1, sizeof *temporary);

    if (!temporary)
        return ENOMEM;
    mcpl_hold_signals();

    int error = create_file(temporary, file, beside, inherited);
    /* The name is then not ours to remove. */
    temporary->is_kept = error != 0;
    if (temporaries)
        temporaries->link = &temporary->next;
    temporary->next = temporaries;
    temporary->link = &temporaries;
    temporaries = temporary;
    mcpl_release_signals();
    return error;
}

int mcpl_temporary_new(mcpl_temporary **out, const char *path, bool like_existing, mcps_str bytes)
{
    inheritance inherited = {{sizeof(SECURITY_ATTRIBUTES)}};
    mcpl_temporary *temporary = NULL;
    HANDLE file = INVALID_HANDLE_VALUE;
    int error = like_existing ? read_inheritance(&inherited, path) : 0;

    if (!error)
        error = create_temporary(&temporary, &file, path, &inherited);
    if (!error)
        error = write_durably(file, bytes);
    if (error)
        mcpl_temporary_free(temporary);
    free(inherited.security.lpSecurityDescriptor);
    *out = error ? NULL : temporary;
    return like_existing && error == EACCES ? ENOTSUP : error;
}

const char *mcpl_temporary_path(const mcpl_temporary *temporary)
{
    return temporary->path.data;
}

void mcpl_temporary_keep(mcpl_temporary *temporary)
{
    temporary->is_kept = true;
}

void mcpl_temporary_free(mcpl_temporary *temporary)
{
    if (!temporary)
        return;
    mcpl_hold_signals();
    if (!temporary->is_kept)
        DeleteFileW(temporary->wide_path);
    *temporary->link = temporary->next;
    if (temporary->next)
        temporary->next->link = temporary->link;
    mcpl_release_signals();
    mcpu_buf_dispose(&temporary->path);
    free(temporary->wide_path);
    free(temporary);
}
