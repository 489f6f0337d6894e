/* libfyaml words many syntax errors better than libyaml does. The build may go without it. */
#include "read/yaml_read.h"

#ifdef MCPS_USE_FYAML

#include "base/error.h"
#include "util/utf8.h"

#include <libfyaml.h>
#include <stdio.h>

/* libfyaml is asked only for wording, so it is never given much to read. */
enum { SECOND_OPINION_BYTES = 256 * 1024 };

/* libfyaml hangs on some text that libyaml's reader would have refused further on. */
static bool is_safe_for_libfyaml(mcps_str text)
{
    if (text.size > SECOND_OPINION_BYTES)
        return false;
    for (size_t at = 0; at < text.size;) {
        uint32_t point = mcpu_next_point(text, &at);

        if ((mcpu_is_control(point) && !mcpu_is_any((int)point, "\t\r\n")) || point == 0xFEFF ||
            point == 0xFFFE || point == 0xFFFF || point == 0x2028 || point == 0x2029)
            return false;
    }
    /* Its handling of directives is the least sound, and configs have none. */
    return !mcpu_starts(text, "%") && !mcpu_has(text, "\n%") && !mcpu_has(text, "\r%");
}

static void ignore_output(struct fy_diag *diag, void *user, const char *text, size_t size)
{
    (void)diag, (void)user, (void)text, (void)size;
}

static void read_events(struct fy_parser *parser)
{
    struct fy_event *event;

    for (int depth = 0; depth <= MCPS_MAX_DEPTH && (event = fy_parser_parse(parser)) != NULL;) {
        depth += event->type == FYET_MAPPING_START || event->type == FYET_SEQUENCE_START;
        depth -= event->type == FYET_MAPPING_END || event->type == FYET_SEQUENCE_END;
        fy_parser_event_free(parser, event);
    }
}

bool mcps__yaml_second_opinion(char *out, size_t size, mcps_str text, size_t offset)
{
    struct fy_diag_cfg diag_config = {
        .output_fn = ignore_output, .level = FYET_ERROR, .module_mask = ~0U};
    mcps__locator locator = mcps__locator_make(text);
    struct fy_diag *diag = is_safe_for_libfyaml(text) ? fy_diag_create(&diag_config) : NULL;
    void *iterator = NULL;
    bool agrees = false;

    if (!diag)
        return false;
    fy_diag_set_collect_errors(diag, true);
    struct fy_parse_cfg config = {.flags = FYPCF_QUIET | FYPCF_JSON_NONE, .diag = diag};
    struct fy_parser *parser = fy_parser_create(&config);
    if (parser && fy_parser_set_string(parser, text.data, text.size) == 0) {
        read_events(parser);
        const struct fy_diag_error *first = fy_diag_errors_iterate(diag, &iterator);
        mcps_str message = mcps_cstr(first ? first->msg : NULL);
        agrees = first && message.size && mcpu_span_alnum(message, " ,-") == message.size &&
                 (size_t)first->line == mcps__locate(&locator, offset).line;
        if (agrees)
            (void)snprintf(out, size, "%s", message.data);
    }
    if (parser)
        fy_parser_destroy(parser);
    fy_diag_destroy(diag);
    return agrees;
}

#else

// NOLINTNEXTLINE(readability-non-const-parameter)
bool mcps__yaml_second_opinion(char *out, size_t size, mcps_str text, size_t offset)
{
    (void)out, (void)size, (void)text, (void)offset;
    return false;
}

#endif
