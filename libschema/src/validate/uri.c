#include "validate/uri.h"

/* Each part keeps its punctuation, so an absent part is an empty one. */
typedef struct parts {
    mcps_str scheme;
    mcps_str authority;
    mcps_str path;
    mcps_str query;
} parts;

static mcps_str take(mcps_str *rest, size_t size)
{
    mcps_str front = mcps__slice(*rest, 0, size);

    *rest = mcps__from(*rest, front.size);
    return front;
}

static parts split(mcps_str uri)
{
    size_t name = mcps__span_alnum(uri, "+-.");
    mcps_str rest = take(&uri, mcps__find_any(uri, "?"));
    parts p = {.query = uri, .authority = {"", 0}};

    p.scheme = take(&rest, name && mcps__byte(rest, name) == ':' ? name + 1 : 0);
    if (mcps__starts(rest, "//")) {
        mcps_str host = mcps__from(rest, 2);

        p.authority = take(&rest, 2 + mcps__slice(host, 0, mcps__find_any(host, "/")).size);
    }
    p.path = rest;
    return p;
}

/* Appends to a path that is empty or ends in a slash. `..` never goes back past `root`. */
static void put_segments(mcps__buf *buf, size_t root, mcps_str path)
{
    while (path.size) {
        size_t slash = mcps__find_any(path, "/");
        mcps_str segment = take(&path, slash == MCPS__NOT_FOUND ? slash : slash + 1);

        if (!mcps__in(segment, ". ./ .. ../")) {
            mcps__put(buf, segment);
        } else if (mcps__starts(segment, "..") && buf->size > root) {
            buf->size--;
            while (buf->size > root && buf->data[buf->size - 1] != '/')
                buf->size--;
        }
    }
}

static void put_path(mcps__buf *buf, bool has_authority, mcps_str directory, mcps_str path)
{
    mcps_str *first = directory.size ? &directory : &path;
    bool rooted = mcps__starts(*first, "/");

    if (rooted || (has_authority && path.size))
        mcps__putc(buf, '/');
    take(first, rooted);

    size_t root = buf->size;
    put_segments(buf, root, directory);
    put_segments(buf, root, path);
}

void mcps__put_resolved_uri(mcps__buf *buf, mcps_str base, mcps_str reference)
{
    parts from = split(base);
    parts to = split(reference);
    mcps_str directory = {"", 0};

    if (!to.scheme.size && !to.authority.size) {
        to.authority = from.authority;
        if (!to.path.size) {
            to.path = from.path;
            to.query = to.query.size ? to.query : from.query;
        } else if (to.path.data[0] != '/' && mcps__has_any(from.path, "/")) {
            directory = mcps__slice(from.path, 0, mcps__find_last(from.path, "/") + 1);
        }
    }
    mcps__put(buf, to.scheme.size ? to.scheme : from.scheme);
    mcps__put(buf, to.authority);
    put_path(buf, to.authority.size > 0, directory, to.path);
    mcps__put(buf, to.query);
}

void mcps__put_percent_decoded(mcps__buf *buf, mcps_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        int high = mcps__hex_value(mcps__byte(text, i + 1));
        int low = mcps__hex_value(mcps__byte(text, i + 2));
        bool escaped = text.data[i] == '%' && high >= 0 && low >= 0;

        mcps__putc(buf, (char)(escaped ? high * 16 + low : text.data[i]));
        i += escaped ? 2 : 0;
    }
}
