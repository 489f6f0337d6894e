/* Between our UTF-8 and errno values, and the UTF-16 and error codes of Windows. */
#ifndef MCPL_PLATFORM_WINDOWS_WIN32_H
#define MCPL_PLATFORM_WINDOWS_WIN32_H

#include "platform/system_write.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define MCPL_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* GetLastError(), as an errno value. */
int mcpl_last_error(void);

/* To be freed; NULL without memory. */
wchar_t *mcpl_widen(const char *text);

/* The same for a path, made absolute and fit to be longer than MAX_PATH. After NULL,
 * mcpl_last_error() says why. */
wchar_t *mcpl_widen_path(const char *path);

void mcpl_put_narrowed(mcpu_buf *out, const wchar_t *text);

/* Opens what exists, a directory too. Each of these returns 0 or an errno value. */
int mcpl_open_existing(HANDLE *out, const char *path, DWORD access, DWORD flags);
int mcpl_write_all(HANDLE file, mcps_str bytes);

/* console.c */
void mcpl_ready_console(void);
bool mcpl_is_console(HANDLE file);
int mcpl_write_console(HANDLE console, mcps_str bytes);

/* Writes the path that is left when all links are followed, with slashes. */
int mcpl_put_final_path(mcpu_buf *out, const char *path);

/* True for a symbolic link or a junction. Other reparse points, such as OneDrive's, are files. */
bool mcpl_is_link(const char *path);

#endif
