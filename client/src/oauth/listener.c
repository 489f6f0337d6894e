#include "oauth/listener.h"

#include "base/list.h"
#include "oauth/form.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A browser sends every cookie that any program on localhost has set. */
enum { MAX_VISITORS = 16, MAX_HEAD = 64 << 10 };

struct mcpc__listener {
    uv_tcp_t socket;
    mcpc__link visitors; /* oldest first */
    size_t count;
    mcpc__visit_fn on_visit;
    void *user;
};

typedef struct visitor {
    uv_tcp_t socket;
    mcpc__link link;
    mcpc__listener *listener;
    size_t size;
    char head[MAX_HEAD];
} visitor;

static void free_owner(uv_handle_t *handle)
{
    free(handle->data);
}

static void dismiss(visitor *guest)
{
    if (mcpc__is_linked(&guest->link))
        guest->listener->count--;
    mcpc__unlink(&guest->link);
    uv_close((uv_handle_t *)&guest->socket, free_owner);
}

/* The page repeats nothing of the request. It is short enough for one write. */
static void send_page(visitor *guest, mcpc__visit visit)
{
    static const char *const pages[][2] = {
        [MCPC__VISIT_STRAY] = {"404 Not Found", "This is not the login that is being awaited.\n"},
        [MCPC__VISIT_GRANTED] = {"200 OK", "The authorization has arrived. You may close this.\n"},
        [MCPC__VISIT_FAILED] = {"400 Bad Request", "The login failed. The program says why.\n"},
    };
    char text[512];
    int size = snprintf(text, sizeof text,
                        "HTTP/1.1 %s\r\nContent-Type: text/plain; charset=utf-8\r\n"
                        "Content-Length: %zu\r\nCache-Control: no-store\r\n"
                        "Connection: close\r\n\r\n%s",
                        pages[visit][0], strlen(pages[visit][1]), pages[visit][1]);
    uv_buf_t page = uv_buf_init(text, (unsigned)size);

    uv_try_write((uv_stream_t *)&guest->socket, &page, 1);
}

static void offer_room(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    visitor *guest = handle->data;

    (void)suggested;
    *room = uv_buf_init(guest->head + guest->size, (unsigned)(MAX_HEAD - guest->size));
}

/* A full buffer comes as an error too. */
static void on_bytes(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    visitor *guest = stream->data;
    mcpc__listener *listener = guest->listener;
    mcps_str query;

    (void)room;
    if (count >= 0) {
        guest->size += (size_t)count;
        if (!mcpc__query_of_request(&query, (mcps_str){guest->head, guest->size}))
            return;
        mcpc__unlink(&guest->link);
        listener->count--;
        send_page(guest, listener->on_visit(listener->user, query));
    }
    dismiss(guest);
}

static void on_connection(uv_stream_t *stream, int status)
{
    mcpc__listener *listener = stream->data;
    visitor *guest = status == 0 ? calloc(1, sizeof *guest) : NULL;

    if (!guest)
        return;
    /* Idle connections must not be able to keep the browser out. */
    if (listener->count == MAX_VISITORS)
        dismiss(MCPC__OWNER(mcpc__first(&listener->visitors), visitor, link));
    uv_tcp_init(stream->loop, &guest->socket);
    guest->socket.data = guest;
    guest->listener = listener;
    mcpc__append(&listener->visitors, &guest->link);
    listener->count++;
    if (uv_accept(stream, (uv_stream_t *)&guest->socket) != 0 ||
        uv_read_start((uv_stream_t *)&guest->socket, offer_room, on_bytes) != 0)
        dismiss(guest);
}

int mcpc__listener_open(mcpc__listener **out, uv_loop_t *loop, int *port, mcpc__visit_fn on_visit,
                        void *user)
{
    mcpc__listener *listener = calloc(1, sizeof *listener);
    struct sockaddr_in address;
    int size = sizeof address;

    *out = NULL;
    if (!listener)
        return UV_ENOMEM;
    uv_tcp_init(loop, &listener->socket);
    listener->socket.data = listener;
    listener->on_visit = on_visit;
    listener->user = user;

    int error = uv_ip4_addr("127.0.0.1", *port, &address);
    if (!error)
        error = uv_tcp_bind(&listener->socket, (struct sockaddr *)&address, 0);
    if (!error)
        error = uv_listen((uv_stream_t *)&listener->socket, MAX_VISITORS, on_connection);
    if (!error)
        error = uv_tcp_getsockname(&listener->socket, (struct sockaddr *)&address, &size);
    if (error) {
        mcpc__listener_close(listener);
        return error;
    }
    *port = ntohs(address.sin_port);
    *out = listener;
    return 0;
}

void mcpc__listener_close(mcpc__listener *listener)
{
    if (!listener)
        return;
    for (mcpc__link *link; (link = mcpc__first(&listener->visitors));)
        dismiss(MCPC__OWNER(link, visitor, link));
    uv_close((uv_handle_t *)&listener->socket, free_owner);
}
