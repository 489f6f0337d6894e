#include "schema/pointer.h"

const mcps__path *mcps__path_key(mcps_doc *doc, const mcps__path *parent, mcps_str key)
{
    mcps__path *path = mcps__alloc(doc, sizeof *path);

    if (path)
        *path = (mcps__path){parent, key};
    return path;
}

const mcps__path *mcps__path_index(mcps_doc *doc, const mcps__path *parent, size_t index)
{
    return mcps__path_key(doc, parent, (mcps_str){NULL, index});
}

void mcps__put_pointer(mcps__buf *buf, const mcps__path *path)
{
    if (!path)
        return;
    mcps__put_pointer(buf, path->parent);
    mcps__putc(buf, '/');
    if (!path->key.data) {
        mcps__putf(buf, "%zu", path->key.size);
        return;
    }
    for (mcps_str rest = path->key; rest.size;) {
        mcps_str plain = mcps__slice(rest, 0, mcps__find_any(rest, "~/"));

        mcps__put(buf, plain);
        if (plain.size < rest.size)
            mcps__puts(buf, rest.data[plain.size] == '~' ? "~0" : "~1");
        rest = mcps__from(rest, plain.size + 1);
    }
}

/* Undoes the URI's percent escapes, and then the pointer's own. */
static mcps_str decode_segment(mcps_doc *doc, mcps_str written)
{
    char *out = mcps__has_any(written, "%~") ? mcps__alloc(doc, written.size) : NULL;
    size_t size = 0;
    size_t kept = 0;

    if (!out)
        return written;
    for (size_t i = 0; i < written.size; i++) {
        int high = mcps__hex_value(mcps__byte(written, i + 1));
        int low = mcps__hex_value(mcps__byte(written, i + 2));
        bool escaped = written.data[i] == '%' && high >= 0 && low >= 0;

        out[size++] = (char)(escaped ? high * 16 + low : written.data[i]);
        i += escaped ? 2 : 0;
    }
    for (size_t i = 0; i < size; i++) {
        char c = out[i];

        if (c == '~' && i + 1 < size && mcps__is_any(out[i + 1], "01"))
            c = out[++i] == '0' ? '~' : '/';
        out[kept++] = c;
    }
    return (mcps_str){out, kept};
}

static const mcps_value *child_named(const mcps_value *parent, mcps_str segment)
{
    size_t index = 0;

    if (!mcps__is_array(parent)) {
        const mcps__member *member = mcps__find_member(parent, segment);
        return member ? member->value : NULL;
    }
    if (segment.size == 0 || segment.size > 9 || mcps__span(segment, "0123456789") != segment.size)
        return NULL;
    for (size_t i = 0; i < segment.size; i++)
        index = index * 10 + (size_t)(segment.data[i] - '0');
    return mcps_at(parent, index);
}

mcps__ref_cursor mcps__ref_start(mcps_doc *doc, const mcps_value *root, const mcps_value *ref)
{
    mcps_str text = mcps_text(ref);
    bool is_pointer = mcps__is_string(ref) && mcps__starts(text, "#/");

    return (mcps__ref_cursor){
        .doc = doc, .rest = mcps__from(text, is_pointer ? 1 : text.size), .value = root};
}

bool mcps__ref_step(mcps__ref_cursor *cursor)
{
    if (cursor->rest.size == 0)
        return false;

    mcps_str rest = mcps__from(cursor->rest, 1);
    cursor->written = mcps__slice(rest, 0, mcps__find_any(rest, "/"));
    cursor->rest = mcps__from(rest, cursor->written.size);
    cursor->segment = decode_segment(cursor->doc, cursor->written);
    cursor->from = cursor->value;
    cursor->value = child_named(cursor->from, cursor->segment);
    return true;
}

const mcps_value *mcps__resolve(mcps_doc *doc, const mcps_value *root, const mcps_value *ref)
{
    mcps__ref_cursor cursor = mcps__ref_start(doc, root, ref);

    if (cursor.rest.size == 0)
        return mcps__string_is(ref, "#") ? root : NULL;
    while (cursor.value && mcps__ref_step(&cursor))
        continue;
    return cursor.value;
}

static int by_address(const void *a, const void *b)
{
    return mcps__order((uintptr_t) * (const mcps__ref *)a, (uintptr_t) * (const mcps__ref *)b);
}

void mcps__set_seal(mcps__buf *set)
{
    mcps__buf_sort(set, sizeof(mcps__ref), by_address);
}

bool mcps__set_has(const mcps__buf *set, const mcps_value *value)
{
    return mcps__buf_search(set, &value, sizeof(mcps__ref), by_address) != NULL;
}
