/* What a file's path says of whose it is. */
#include "dialects/recognise.h"

/* Passes over the `.` of `a/./b`, and doubled separators. */
static mcps_str take_last_name(mcps_str *path)
{
    mcps_str name;

    do {
        name = mcpu_from(*path, mcpu_find_last(*path, "/\\") + 1);
        path->size -= name.size + (name.size < path->size);
    } while (path->size && (name.size == 0 || mcpu_is(name, ".")));
    return name;
}

/* Takes the pattern's names off the end of the path, if they are there. */
static bool take_ending(mcps_str *path, mcps_str pattern)
{
    mcps_str rest = *path;

    while (pattern.size) {
        mcps_str wanted = take_last_name(&pattern);
        mcps_str name = take_last_name(&rest);

        if (mcpu_starts(wanted, "*") && name.size >= wanted.size) {
            wanted = mcpu_from(wanted, 1);
            name = mcpu_from(name, name.size - wanted.size);
        }
        if (!mcpu_same(name, wanted))
            return false;
    }
    *path = rest;
    return true;
}

typedef struct match {
    mcps__location place;
    const mcps__dialect *dialect;
} match;

/* The pattern that covers most of the path counts. All is zero if none fits. */
static match match_of(mcps_str path)
{
    size_t least_left = SIZE_MAX;
    const mcps__dialect *dialect;
    match best = {0};

    for (size_t i = 0; (dialect = mcps__table_at(i)) != NULL; i++) {
        for (const mcps__location *place = dialect->places; place && place->pattern; place++) {
            mcps_str left = path;

            if (!place->neighbour && !place->sign &&
                take_ending(&left, mcps_cstr(place->pattern)) && left.size < least_left) {
                least_left = left.size;
                best = (match){*place, place->is_only_a_name ? NULL : dialect};
            }
        }
    }
    return best;
}

bool mcps__is_config_path(const char *path)
{
    return match_of(mcps_cstr(path)).place.pattern != NULL;
}

static bool goes_through(mcps_str pattern, mcps_str folder)
{
    for (take_last_name(&pattern); pattern.size; take_last_name(&pattern))
        if (take_ending(&(mcps_str){folder.data, folder.size}, pattern))
            return true;
    return false;
}

bool mcps__is_client_folder(const char *path)
{
    const mcps__dialect *dialect;

    for (size_t i = 0; (dialect = mcps__table_at(i)) != NULL; i++)
        for (const mcps__location *place = dialect->places; place && place->pattern; place++)
            if (goes_through(mcps_cstr(place->pattern), mcps_cstr(path)))
                return true;
    return false;
}

bool mcps__is_at(const mcps__location *place, const char *path)
{
    mcps_str rest = mcps_cstr(path);

    return take_ending(&rest, mcps_cstr(place->pattern));
}

const mcps__dialect *mcps__dialect_of_path(const char *path)
{
    return match_of(mcps_cstr(path)).dialect;
}

bool mcps__is_settings_file(const mcps__dialect *dialect, const char *path)
{
    mcps_str rest = mcps_cstr(path);
    mcps_str name = take_last_name(&rest);

    /* A variable of the client's may have moved such a file to a folder of any name. */
    for (const mcps__location *place = dialect->places; place && place->pattern; place++) {
        mcps_str pattern = mcps_cstr(place->pattern);

        if (place->has_other_settings && mcpu_same(take_last_name(&pattern), name))
            return true;
    }
    return dialect->shares_file || match_of(mcps_cstr(path)).place.has_other_settings;
}

bool mcps__is_unread_path(const char *path)
{
    return match_of(mcps_cstr(path)).place.is_unread;
}

bool mcps__find_project(mcps_str *folder, mcps_str path)
{
    const mcps__dialect *dialect;
    match found = match_of(path);

    *folder = path;
    take_last_name(folder);
    for (size_t i = 0; (dialect = mcps__table_at(i)) != NULL; i++) {
        mcps_str rest = mcps_cstr(dialect->project_folders);

        /* Another client's folder means nothing to the client that keeps its file in the root. */
        if (found.place.is_in_project_root && dialect != found.dialect)
            continue;
        for (mcps_str pattern; mcpu_next_word(&rest, " ", &pattern);)
            if (take_ending(folder, pattern))
                return true;
    }
    return found.place.is_in_project_root;
}
