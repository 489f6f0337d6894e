/* The process of a scripted stdio server. It hands its standard streams to the test, which listens
 * at the abstract socket $STUB_SOCKET and speaks for it, and then does what the test tells it. */
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { STREAMS = 3 };

static volatile sig_atomic_t control = -1;

static void tell(char word)
{
    if (write(control, &word, 1) != 1)
        _exit(1);
}

static void report_signal(int number)
{
    (void)number;
    tell('T');
}

static void connect_to_test(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *name = getenv("STUB_SOCKET");
    size_t size = name ? strlen(name) : 0;

    if (size == 0 || size >= sizeof address.sun_path)
        _exit(2);
    memcpy(address.sun_path + 1, name, size);
    control = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(control, (struct sockaddr *)&address,
                (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + size)) != 0)
        _exit(2);
}

static void hand_over_streams(void)
{
    static const int streams[STREAMS] = {0, 1, 2};
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof streams)];
    } rights = {.header = {.cmsg_len = CMSG_LEN(sizeof streams),
                           .cmsg_level = SOL_SOCKET,
                           .cmsg_type = SCM_RIGHTS}};
    char word = 'S';
    struct msghdr message = {.msg_iov = &(struct iovec){&word, 1},
                             .msg_iovlen = 1,
                             .msg_control = rights.bytes,
                             .msg_controllen = sizeof rights.bytes};

    memcpy(CMSG_DATA(&rights.header), streams, sizeof streams);
    if (sendmsg(control, &message, 0) != 1)
        _exit(2);
    for (int i = 0; i < STREAMS; i++)
        close(streams[i]);
}

int main(void)
{
    unsigned char order[2];

    connect_to_test();
    hand_over_streams();
    /* The end of the test's socket ends us too, so a failing test leaves nothing behind. */
    while (recv(control, order, sizeof order, MSG_WAITALL) == sizeof order) {
        if (order[0] == 'x')
            return order[1];
        if (order[0] == 't') {
            sigaction(SIGTERM,
                      &(struct sigaction){.sa_handler = report_signal, .sa_flags = SA_RESTART},
                      NULL);
            tell('t');
        } else if (order[0] == 'f' && fork() == 0) {
            close(control);
            connect_to_test();
            tell('D');
        }
    }
    return 0;
}
