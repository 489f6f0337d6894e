/* The language server's core: URIs, positions, and failing allocations. */
#include "support.h"

#include "fuzz/random.h"
#include "lsp/lsp.h"

#include <errno.h>

TEST(uris_become_paths)
{
    static const struct {
        const char *uri;
        bool is_windows;
        const char *path;
        bool is_file;
    } cases[] = {
        {"file:///a%20b/%C3%A9%23.json#top", false, "/a b/\xC3\xA9#.json", true},
        {"FILE://localhost/a%", false, "/a%", true},
        {"file:/a", false, "/a", true},
        {"file:///c:/a", false, "/c:/a", true},
        {"file://host/a", false, "/a", false},
        {"file:///a%00b", false, "", false},
        {"git:/a/.mcp.json?ref", false, "/a/.mcp.json", false},
        {"untitled:One", false, "One", false},
        {"file:///c%3A/a%20b", true, "c:/a b", true},
        {"file:///C:/a", true, "C:/a", true},
        {"file://C:/a", true, "C:/a", true},
        {"file://host/share/a", true, "//host/share/a", true},
    };

    for (size_t i = 0; i < MCPU_COUNT(cases); i++) {
        mcpu_buf path = {0};

        assert_int_equal(mcpl_put_uri_path(&path, mcps_cstr(cases[i].uri), cases[i].is_windows),
                         cases[i].is_file);
        assert_string_equal(held_text(&path), cases[i].path);
    }
}

TEST(a_cursor_arrives_at_one_place_from_anywhere)
{
    static const char *const pieces[] = {"a", "\xC3\xA9", "\xF0\x9F\x98\x80", "\n", "\r", "\r\n"};
    mcpl_random chance = {1};

    for (int round = 0; round < 300; round++) {
        mcpu_buf text = {0};

        for (size_t i = mcpl_random_below(&chance, 20); i > 0; i--)
            mcpu_puts(&text, pieces[mcpl_random_below(&chance, MCPU_COUNT(pieces))]);

        mcpl_cursor moving = {mcpu_buf_text(&text)};
        for (int move = 0; move < 20; move++) {
            mcps_position to = {1 + mcpl_random_below(&chance, 9),
                                1 + mcpl_random_below(&chance, 5)};
            mcpl_cursor fresh = {moving.text};
            mcpl_cursor stepped = {moving.text};

            mcpl_cursor_to_finding(&moving, to);
            mcpl_cursor_to_finding(&fresh, to);
            mcpl_cursor_to_offset(&stepped, fresh.offset);
            assert_int_equal(moving.offset, fresh.offset);
            assert_int_equal(moving.line, stepped.line);
            assert_memory_equal(moving.columns, stepped.columns, sizeof moving.columns);
        }
        mcpu_buf_dispose(&text);
    }
}

static int read_settings(void *user, const char *path, const mcps_sink *sink)
{
    static const char settings[] = "platforms: [linux]\n";

    (void)user;
    if (strcmp(path, "/" MCPL_SETTINGS_NAME) != 0)
        return ENOENT;
    return !sink || sink->write(sink->user, settings, strlen(settings)) ? 0 : ENOMEM;
}

static mcps_status serve(mcpu_buf *out, mcps_str input, heap *memory)
{
    mcpu_arguments arguments = {0};
    mcpl_lsp server;

    assert_true(mcpl_lsp_start(&server, out, &arguments, (mcpl_files){read_settings},
                               (mcpl_observer){0}, &(mcps_allocator){heap_resize, memory}));

    mcps_status status = mcpl_lsp_feed(&server, input);
    mcpl_lsp_dispose(&server);
    assert_int_equal(memory->live, 0);
    return status;
}

TEST(without_memory_it_stops_after_a_whole_and_right_message)
{
    mcps_str rest = project_file("fuzz/seeds/lsp/session.jsonl");
    mcpu_buf buf = {0};
    heap enough = {0};

    for (mcps_str line; mcpu_next_word(&rest, "\n", &line);)
        mcpu_putf(&buf, "Content-Length: %zu\r\n\r\n%.*s", line.size, MCPU_SHOW(line));

    mcps_str input = mcps_cstr(held_text(&buf));
    assert_ok(serve(&buf, input, &enough));

    mcps_str whole = mcps_cstr(held_text(&buf));
    assert_true(mcpu_has(whole, "source.fixAll\",\"edit") && mcpu_has(whole, "bad-settings") &&
                mcpu_has(whole, "\"label\":\"chatgpt\"") && mcpu_has(whole, "\"contents\""));
    for (size_t turn = 0; turn < 2 * enough.calls; turn++) {
        heap memory = {.failing_call = turn / 2 + 1, .keeps_failing = turn % 2};
        mcps_status status = serve(&buf, input, &memory);
        mcps_str unsent = mcpu_from(whole, buf.size);

        if (!mcpu_starts(whole, mcpu_buf_cstr(&buf)) ||
            (unsent.size && (status != MCPS_ERR_NOMEM || !mcpu_starts(unsent, "Content-Length"))))
            fail_msg("allocation %zu gave %s", memory.failing_call, mcpu_buf_cstr(&buf));
        mcpu_buf_dispose(&buf);
    }
}

RUN(CASE(uris_become_paths), CASE(a_cursor_arrives_at_one_place_from_anywhere),
    CASE(without_memory_it_stops_after_a_whole_and_right_message))
