/* copy_relay COMMAND [ARG]...: starts a server and copies bytes both ways. No gateway can do less.
 */
#include <poll.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

static bool copy(int from, int to)
{
    static char bytes[1 << 16];
    ssize_t count = read(from, bytes, sizeof bytes);

    return count > 0 && write(to, bytes, (size_t)count) == count;
}

int main(int argc, char **argv)
{
    int requests[2], replies[2];

    if (argc < 2 || pipe(requests) != 0 || pipe(replies) != 0)
        return 2;
    if (fork() == 0) {
        dup2(requests[0], STDIN_FILENO);
        dup2(replies[1], STDOUT_FILENO);
        close(requests[1]);
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    close(replies[1]);

    struct pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {replies[0], POLLIN, 0}};
    while (poll(ends, 2, -1) > 0 && (!ends[0].revents || copy(STDIN_FILENO, requests[1])) &&
           (!ends[1].revents || copy(replies[0], STDOUT_FILENO)))
        continue;
    close(requests[1]);
    return wait(NULL) < 0;
}
