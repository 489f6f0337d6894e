/* Windows gives a program one line, which the program splits again. */
#ifndef MCPL_PLATFORM_WINDOWS_COMMAND_LINE_H
#define MCPL_PLATFORM_WINDOWS_COMMAND_LINE_H

#include "util/buf.h"

/* Finds the program that `argv` names, and writes its path and the line that starts it. Returns 0
 * or an errno value: EINVAL for a word that a batch file cannot be given safely. */
int mcpl_put_command_line(mcpu_buf *program, mcpu_buf *line, const char *const *argv);

#endif
