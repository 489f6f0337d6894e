#include "platform/windows/command_line.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

enum { ITS_INPUT, ITS_OUTPUT, ITS_ERRORS, STREAMS };
enum { PIPE_SIZE = 1 << 20, LONGEST_TICK_MS = 32 };

/* An exit code from here on is an exception that nothing handled. */
#define FIRST_CRASH_CODE 0xC0000000
#define LAST_CRASH_CODE 0xCFFFFFFF

typedef struct child {
    HANDLE job; /* holds all that the command starts, and ends it when it is closed */
    HANDLE process;
    HANDLE streams[STREAMS];
    mcps_str input;
} child;

static void close_handle(HANDLE *handle)
{
    if (*handle)
        CloseHandle(*handle);
    *handle = NULL;
}

static bool make_job(child *c)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};

    c->job = CreateJobObjectW(NULL, NULL);
    return c->job && SetInformationJobObject(c->job, JobObjectExtendedLimitInformation, &limits,
                                             sizeof limits);
}

static bool make_pipes(HANDLE ours[STREAMS], HANDLE theirs[STREAMS])
{
    for (int i = 0; i < STREAMS; i++)
        if (!CreatePipe(i == ITS_INPUT ? &theirs[i] : &ours[i],
                        i == ITS_INPUT ? &ours[i] : &theirs[i], NULL, PIPE_SIZE) ||
            !SetHandleInformation(theirs[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
            return false;
    return true;
}

/* It starts suspended, so that it can start nothing outside the job. */
static int create_process(child *c, const wchar_t *program, wchar_t *line)
{
    HANDLE theirs[STREAMS] = {0};
    PROCESS_INFORMATION started = {0};
    bool is_ready = make_job(c) && make_pipes(c->streams, theirs);
    STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = theirs[ITS_INPUT], .hStdOutput = theirs[ITS_OUTPUT],
                            .hStdError = theirs[ITS_ERRORS]};
    bool runs = is_ready &&
                CreateProcessW(program, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL,
                               &startup, &started) &&
                AssignProcessToJobObject(c->job, started.hProcess) &&
                ResumeThread(started.hThread) != (DWORD)-1;
    int error = runs ? 0 : mcpl_last_error();

    c->process = started.hProcess;
    if (c->process && !runs)
        TerminateProcess(c->process, 1);
    close_handle(&started.hThread);
    for (int i = 0; i < STREAMS; i++)
        close_handle(&theirs[i]);
    return error;
}

static int spawn(child *c, const char *const *argv)
{
    mcpu_buf program = mcpu_buf_make(NULL);
    mcpu_buf line = mcpu_buf_make(NULL);
    int error = mcpl_put_command_line(&program, &line, argv);
    wchar_t *wide_program = mcpl_widen(mcpu_buf_cstr(&program));
    wchar_t *wide_line = mcpl_widen(mcpu_buf_cstr(&line));

    if (!error)
        error = wide_program && wide_line ? create_process(c, wide_program, wide_line) : ENOMEM;
    free(wide_program);
    free(wide_line);
    mcpu_buf_dispose(&program);
    mcpu_buf_dispose(&line);
    return error;
}

/* On a thread of its own, as a write to a full pipe cannot be polled. */
static DWORD WINAPI feed(void *user)
{
    child *c = user;

    (void)mcpl_write_all(c->streams[ITS_INPUT], c->input);
    close_handle(&c->streams[ITS_INPUT]);
    return 0;
}

/* False if nothing was waiting. */
static bool collect(mcpu_buf *out, HANDLE stream)
{
    DWORD waiting = 0;
    DWORD got = 0;

    if (!PeekNamedPipe(stream, NULL, 0, NULL, &waiting, NULL) || !waiting ||
        !mcpu_buf_reserve(out, waiting) ||
        !ReadFile(stream, out->data + out->size, waiting, &got, NULL))
        return false;
    out->size += got;
    out->data[out->size] = '\0';
    return true;
}

static int signal_like(DWORD crash)
{
    return crash == STATUS_ACCESS_VIOLATION || crash == STATUS_STACK_OVERFLOW ? SIGSEGV
           : crash == STATUS_ILLEGAL_INSTRUCTION                              ? SIGILL
           : crash == STATUS_INTEGER_DIVIDE_BY_ZERO                           ? SIGFPE
                                                                              : SIGABRT;
}

static void attend(mcpl_process *process, const child *c, int64_t most_milliseconds)
{
    ULONGLONG start = GetTickCount64();
    DWORD code = 0;

    for (DWORD tick = 0; process->ending == MCPL_EXITED;) {
        bool ended = WaitForSingleObject(c->process, tick) != WAIT_TIMEOUT;
        bool moved = collect(&process->output, c->streams[ITS_OUTPUT]);

        moved = collect(&process->errors, c->streams[ITS_ERRORS]) || moved;
        mcpl_drop_early_errors(process);
        process->milliseconds = (int64_t)(GetTickCount64() - start);
        tick = moved ? 0 : min(2 * tick + 1, LONGEST_TICK_MS);
        if (process->output.size > MCPS_MAX_DUMP_BYTES)
            process->ending = MCPL_FLOODED;
        else if (ended && !moved)
            break;
        else if (process->milliseconds > most_milliseconds)
            process->ending = MCPL_TIMED_OUT;
    }
    GetExitCodeProcess(c->process, &code);
    process->code = (int)code;
    if (process->ending == MCPL_EXITED && code >= FIRST_CRASH_CODE && code <= LAST_CRASH_CODE) {
        process->ending = MCPL_SIGNALLED;
        process->code = signal_like(code);
    }
}

int mcpl_run_process(mcpl_process *out, const char *const *argv, mcps_str input,
                     int64_t most_milliseconds)
{
    child c = {.input = input};
    int error = spawn(&c, argv);
    HANDLE feeder = error ? NULL : CreateThread(NULL, 0, feed, &c, 0, NULL);

    *out = (mcpl_process){.output = mcpu_buf_make(NULL), .errors = mcpu_buf_make(NULL)};
    if (feeder)
        attend(out, &c, most_milliseconds);
    else if (!error)
        error = mcpl_last_error();
    close_handle(&c.job);
    /* A reader that has left the job would keep the write waiting. */
    while (feeder && WaitForSingleObject(feeder, LONGEST_TICK_MS) == WAIT_TIMEOUT)
        CancelSynchronousIo(feeder);
    close_handle(&feeder);
    close_handle(&c.process);
    for (int i = 0; i < STREAMS; i++)
        close_handle(&c.streams[i]);
    return error || out->output.status == MCPS_OK ? error : ENOMEM;
}
