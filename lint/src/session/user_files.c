#include "session/user_files.h"

#include "base/trie.h"

#include <mcpschema/tool.h>

#include <errno.h>

/* The folders that a system has even where their variables are unset. */
static const struct {
    const char *name;
    const char *under_home;
} usual_folders[] = {
    {"XDG_CONFIG_HOME", "/.config"},
    {"XDG_DATA_HOME", "/.local/share"},
    {"APPDATA", "/AppData/Roaming"},
    {"LOCALAPPDATA", "/AppData/Local"},
};

typedef struct finder {
    const mcpl_machine *machine;
    mcpl_user_file_fn *report;
    void *user;
    mcpu_buf path;
    mcps__trie seen;
    const mcps__dialect *dialect;
    const mcps__user_place *place;
} finder;

mcpl_machine mcpl_this_machine(void)
{
    return (mcpl_machine){mcpl_is_on_windows() ? MCPS__WINDOWS
                          : mcpl_is_on_macos() ? MCPS__MACOS
                                               : MCPS__LINUX,
                          mcpl_getenv};
}

static mcps_str variable(const mcpl_machine *machine, const char *name)
{
    mcps_str value = mcps_cstr(machine->variable(name));

    return mcpu_trim_ascii(value).size ? value : mcps_cstr("");
}

mcps_str mcpl_home_of(const mcpl_machine *machine)
{
    /* Git's shell sets HOME on Windows too, but the clients do not read it there. */
    mcps_str profile = variable(machine, "USERPROFILE");

    return machine->system == MCPS__WINDOWS && profile.size ? profile : variable(machine, "HOME");
}

static void put_start(finder *f, mcps_str folder)
{
    for (size_t i = 0; i < folder.size; i++) {
        bool separates = folder.data[i] == '\\' && f->machine->system == MCPS__WINDOWS;

        mcpu_putc(&f->path, (char)(separates ? '/' : folder.data[i]));
    }
}

/* These three are false if the folder is not known. */

static bool put_home(finder *f, mcps_str rest)
{
    put_start(f, mcpl_home_of(f->machine));
    put_start(f, mcpu_from(rest, mcpu_ends_nocase(mcpu_buf_text(&f->path), "/")));
    return mcpl_home_of(f->machine).size > 0;
}

static bool put_variable(finder *f, const char *name)
{
    mcps_str value = variable(f->machine, name);

    if (mcpu_starts(value, "~/"))
        return put_home(f, mcpu_from(value, 1));
    for (size_t i = 0; !value.size && i < MCPU_COUNT(usual_folders); i++)
        if (strcmp(name, usual_folders[i].name) == 0)
            return put_home(f, mcps_cstr(usual_folders[i].under_home));
    put_start(f, value);
    return value.size > 0;
}

static bool put_base(finder *f, mcps_str base)
{
    char name[32];

    mcpu_truncate(&f->path, 0);
    if (mcpu_is(base, "~"))
        return put_home(f, mcps_cstr(""));
    if (mcpu_is(base, "@") && f->machine->system == MCPS__MACOS)
        return put_home(f, mcps_cstr("/Library/Application Support"));
    if (mcpu_is(base, "@"))
        return put_variable(f, f->machine->system == MCPS__WINDOWS ? "APPDATA" : "XDG_CONFIG_HOME");
    (void)snprintf(name, sizeof name, "%.*s", MCPU_SHOW(mcpu_from(base, 1)));
    return put_variable(f, name);
}

static bool lacks_sign(finder *f, const char *path)
{
    mcpu_buf bytes = {0};
    /* A file that cannot be read is passed on, so that the failure is told. */
    bool lacks = f->place->sign &&
                 !mcpl_files_read(&f->machine->files, &bytes, path, MCPS_MAX_CONFIG_BYTES) &&
                 !mcpu_has(mcpu_buf_text(&bytes), f->place->sign) &&
                 !memchr(mcpu_buf_text(&bytes).data, 0, bytes.size); /* UTF-16 may hide it */

    mcpu_buf_dispose(&bytes);
    return lacks;
}

static void report_once(finder *f, const mcps__dialect *dialect, int os_error)
{
    const char *path = mcpu_buf_cstr(&f->path);
    mcpu_buf real = {0};

    mcpl_files_put_absolute(&f->machine->files, &real, mcps_cstr(path));
    if (real.status == MCPS_OK && mcps__trie_get(&f->seen, mcpu_buf_text(&real)) != 1) {
        mcpu_buf_fail_if(&real, !mcps__trie_set(&f->seen, mcpu_buf_text(&real), 1));
        f->report(f->user, path, dialect, os_error);
    }
    mcpu_buf_fail(&f->path, mcpu_buf_finish(&real));
}

static void search(finder *f, mcps_str pattern);

static void search_folder(finder *f, mcps_str glob, mcps_str pattern)
{
    mcpu_buf listing = {0}, names = {0};
    size_t size = f->path.size;
    int failure =
        mcpl_files_list_sorted(&f->machine->files, &names, &listing, mcpu_buf_cstr(&f->path));

    if (failure && mcpl_files_kind(&f->machine->files, mcpu_buf_cstr(&f->path)) == MCPL_DIRECTORY)
        report_once(f, NULL, failure);
    for (size_t i = 0; i < MCPU_LENGTH(&names, mcps_str); i++) {
        if (!mcps_name_matches(glob, MCPU_ITEMS(&names, mcps_str)[i]))
            continue;
        mcpu_truncate(&f->path, size);
        mcpu_put(&f->path, MCPU_ITEMS(&names, mcps_str)[i]);
        search(f, pattern);
    }
    mcpu_buf_fail(&f->path, mcpu_buf_finish(&names));
    mcpu_buf_fail_if(&f->path, failure == ENOMEM);
    mcpu_buf_dispose(&listing);
}

static void search(finder *f, mcps_str pattern)
{
    for (mcps_str name; mcpu_next_word(&pattern, "/", &name);) {
        if (!mcpu_ends_nocase(mcpu_buf_text(&f->path), "/"))
            mcpu_putc(&f->path, '/');
        if (mcpu_has(name, "*")) {
            search_folder(f, name, pattern);
            return;
        }
        mcpu_put(&f->path, name);
    }

    const char *path = mcpu_buf_cstr(&f->path);
    if (mcpl_files_has_regular(&f->machine->files, path) && !lacks_sign(f, path))
        report_once(f, f->dialect, 0);
}

static void search_place(finder *f)
{
    mcps_str rest = mcps_cstr(f->place->patterns);

    for (mcps_str pattern; mcpu_next_word(&rest, "|", &pattern);) {
        mcps_str base = mcpu_before(pattern, '/');

        if (put_base(f, base)) {
            search(f, mcpu_from(pattern, base.size));
            return;
        }
    }
}

mcps_status mcpl_find_user_files(const mcpl_machine *machine, const mcps__dialect *only,
                                 mcpl_user_file_fn *report, void *user)
{
    finder f = {machine, report, user, .seen = mcps__trie_make(NULL)};

    for (size_t i = 0; (f.dialect = mcps__table_at(i)) != NULL; i++) {
        if (only && strcmp(only->client, f.dialect->client) != 0)
            continue;
        for (f.place = f.dialect->user_places; f.place && f.place->patterns; f.place++)
            if (!f.place->systems || (f.place->systems & machine->system))
                search_place(&f);
    }
    mcps__trie_dispose(&f.seen);
    return mcpu_buf_finish(&f.path);
}
