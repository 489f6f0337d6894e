#include "rules/policy/names.h"

#include "entry/launcher.h"

/* In lower case, and with slashes for backslashes. */
static mcps_str lowered(mcps_doc *arena, mcps_str text)
{
    mcpu_buf out = mcpu_buf_make(&arena->allocator);

    for (size_t i = 0; i < text.size; i++)
        mcpu_putc(&out, (char)(text.data[i] == '\\' ? '/' : mcpu_lower(text.data[i])));
    return mcps_text(mcps__take_string(arena, &out));
}

mcps_str mcpl_folded(mcps_doc *arena, mcps_str name)
{
    mcpu_buf out = mcpu_buf_make(&arena->allocator);

    for (size_t i = 0; i < name.size; i++) {
        if (!mcpu_is_any(name.data[i], "-_."))
            mcpu_putc(&out, mcpu_lower(name.data[i]));
        else if (!mcpu_is_any(mcpu_byte(name, i + 1), "-_."))
            mcpu_putc(&out, '-');
    }
    return mcps_text(mcps__take_string(arena, &out));
}

/* With this, a path under an allowed folder could lead anywhere. */
static bool climbs(mcps_str path)
{
    return mcpu_has(path, "/..") || mcpu_has(path, "%2e");
}

static mcpl_name repository_name(mcps_doc *arena, mcps_str text)
{
    mcps_str head = mcpu_slice(text, 0, mcpu_find_any(text, ":/"));
    mcps_str path = mcpu_from(text, head.size + 1);
    mcpl_name found = {0};
    size_t end;

    if (mcpu_in(head, "github gitlab bitbucket")) {
        found.place = mcps_cstr(mcpu_is(head, "github")   ? "github.com"
                                : mcpu_is(head, "gitlab") ? "gitlab.com"
                                                          : "bitbucket.org");
    } else if (mcpu_starts(path, "//") || mcpu_has(head, ".")) {
        /* In `git@host:path`, what follows the colon is no port. */
        mcpl_name host = mcpl_address_name(arena, text, "/?#", &end);
        bool has_path = host.is_unclear && host.version.size;

        found.place = host.name;
        found.is_unclear = host.is_unclear && !has_path;
        path = mcpu_from(text, has_path ? end - host.version.size : end + 1);
    } else {
        found.place = mcpu_byte(text, head.size) == ':' ? head : mcps_cstr("github.com");
        path = mcpu_byte(text, head.size) == ':' ? path : text;
    }
    found.is_unclear |= climbs(text);
    found.name = mcpu_slice(path, 0,
                            mcpu_find_any(mcpu_from(path, 1), "@#") == MCPU_NOT_FOUND
                                ? path.size
                                : mcpu_find_any(mcpu_from(path, 1), "@#") + 1);
    found.version = mcpu_before(mcpu_from(path, found.name.size + 1), '#');
    found.name.size -= mcpu_ends_nocase(found.name, "/");
    found.name.size -= mcpu_ends_nocase(found.name, ".git") ? strlen(".git") : 0;
    return found;
}

static bool is_on_disk(mcps_str text)
{
    return mcpu_is_any(mcpu_byte(text, 0), "./~") || mcpu_starts(text, "file:") ||
           mcpu_byte(text, 1) == ':';
}

static mcpl_name package_name(mcps_doc *arena, mcps_str text)
{
    mcpl_name found = {0};

    if (mcpu_starts(text, "npm:") || mcpu_starts(text, "pypi:")) {
        found.registry = mcpu_before(text, ':');
        text = mcpu_from(text, found.registry.size + 1);
    }

    bool has_scope = mcpu_starts(text, "@");
    size_t end = mcpu_find_any(mcpu_from(text, has_scope), has_scope ? "@=" : "@=:/");
    end = end == MCPU_NOT_FOUND ? text.size : end + has_scope;

    /* In `name@address`, the address says what is fetched. */
    mcps_str rest = mcpu_from(text, end);
    mcps_str source = mcpu_starts(rest, "@") ? mcpu_trim_ascii(mcpu_from(rest, 1)) : text;
    if (is_on_disk(source))
        return (mcpl_name){source, mcps_cstr("."), .is_unclear = climbs(source)};
    if (mcpu_has_any(rest, ":/"))
        return repository_name(arena, source);
    found.name = mcpu_trim_ascii(mcpu_slice(text, 0, end));
    found.version = mcpu_from(rest, mcpu_span(rest, "@= "));
    found.is_unclear = !found.name.size || mcpu_has_any(text, "<>~^!, ");
    return found;
}

static mcpl_name image_name(mcps_doc *arena, mcps_str text)
{
    text = mcpu_from(text, mcpu_starts(text, "docker://") ? strlen("docker://") : 0);

    mcps_str path = mcpu_before(text, '@');
    mcps_str head = mcpu_before(path, '/');
    mcpl_name found = {.place = mcps_cstr(mcpu_starts(text, "*") ? "*" : "docker.io"),
                       .digest = mcpu_from(text, path.size + 1)};
    mcpu_buf out = mcpu_buf_make(&arena->allocator);

    if (head.size < path.size && (mcpu_has_any(head, ".:") || mcpu_is(head, "localhost"))) {
        mcpl_name host = mcpl_host_name(arena, head);

        mcpu_put(&out, host.name);
        if (host.version.size && !mcpu_is(host.version, "443"))
            mcpu_putf(&out, ":%.*s", MCPU_SHOW(host.version));
        found.place = mcps_text(mcps__take_string(arena, &out));
        found.is_unclear = host.is_unclear;
        path = mcpu_from(path, head.size + 1);
        out = mcpu_buf_make(&arena->allocator);
    }
    if (mcpu_in(found.place, "index.docker.io registry-1.docker.io registry.hub.docker.com"))
        found.place = mcps_cstr("docker.io");
    if (mcpu_is(found.place, "docker.io") && !mcpu_has(path, "/") && !mcpu_starts(path, "*"))
        mcpu_puts(&out, "library/");
    mcpu_put(&out, mcpu_before(path, ':'));
    found.name = mcps_text(mcps__take_string(arena, &out));
    found.version = mcpu_from(path, mcpu_before(path, ':').size + 1);
    found.is_unclear |= climbs(text) || mcpu_span_alnum(path, "-._/:*?[]") < path.size;
    return found;
}

static mcpl_name command_name(mcps_str text)
{
    text = mcpu_from(text, mcpu_starts(text, "./") && mcpu_has(mcpu_from(text, 2), "/") ? 2 : 0);

    mcps_str name = mcps__program_name(text);
    size_t folder = text.size - mcps__base_name(text).size;

    name.size -= mcpu_ends_nocase(name, ".bat") ? strlen(".bat") : 0;

    mcps_str path = mcpu_slice(text, 0, folder ? folder + name.size : 0);
    return (mcpl_name){name, .path = path, .is_unclear = !name.size};
}

mcpl_name mcpl_name_of_kind(mcps_doc *arena, mcpl_kind kind, mcps_str text)
{
    text = lowered(arena, mcpu_trim_ascii(text));
    return kind == MCPL_HOSTS      ? mcpl_host_name(arena, text)
           : kind == MCPL_PACKAGES ? package_name(arena, text)
           : kind == MCPL_IMAGES   ? image_name(arena, text)
                                   : command_name(text);
}
