/* Shorthand for the dialects' tables, and for nothing else. */
#ifndef MCPS_DIALECTS_TABLE_H
#define MCPS_DIALECTS_TABLE_H

#include "dialects/recognise.h"

#define STDIO MCPS__KEY_STDIO_ONLY
#define HTTP MCPS__KEY_HTTP_ONLY
#define PUBLIC MCPS__KEY_PUBLIC
#define SECRET MCPS__KEY_SECRET
#define REQUIRED MCPS__KEY_REQUIRED
#define ALIAS MCPS__KEY_ALIAS
#define UNCONFIRMED MCPS__KEY_UNCONFIRMED
#define MILLISECONDS MCPS__KEY_MILLISECONDS

#define NOT_EMPTY MCPS__KEY_NOT_EMPTY
#define ABOVE_LEAST MCPS__KEY_ABOVE_LEAST

/* Reactions. The words may be NULL. */
#define REFUSES(words)                                                                             \
    {                                                                                              \
        MCPS__FILE_REFUSED, words                                                                  \
    }
#define LOSES(words)                                                                               \
    {                                                                                              \
        MCPS__SERVER_LOST, words                                                                   \
    }
#define IGNORES(words)                                                                             \
    {                                                                                              \
        MCPS__SETTING_IGNORED, words                                                               \
    }
#define CHANGES(words)                                                                             \
    {                                                                                              \
        MCPS__VALUE_CHANGED, words                                                                 \
    }

#define MCPS_FIELD_NONE 0

/* Each goes between a row's braces, where more members may follow. */
#define KEY(name, type, flags, example, meaning)                                                   \
    name, MCPS__TYPE_##type, flags, example, .field = MCPS_FIELD_##meaning
#define TEXT(name, flags, meaning) KEY(name, STRING, flags, "\"text\"", meaning)
#define TEXTS(name, flags, meaning)                                                                \
    KEY(name, STRING_LIST, flags, "[\"first\", \"second\"]", meaning)
#define TEXT_MAP(name, flags, meaning) KEY(name, STRING_MAP, flags, NULL, meaning)
#define SWITCH(name, flags, meaning) KEY(name, BOOLEAN, PUBLIC | (flags), "true", meaning)
#define CHOICE(name, flags, meaning, words)                                                        \
    KEY(name, CHOICE, PUBLIC | (flags), NULL, meaning), .choices = (words)
#define SECTION(name, flags, meaning, keys)                                                        \
    KEY(name, SECTION, flags, NULL, meaning), .children = (keys)
#define ANYTHING(name, flags) KEY(name, ANY, flags, NULL, NONE)
#define PORT(name) KEY(name, INTEGER, PUBLIC, "8765", OAUTH_PORT), .most = 65535

#define TYPE(flags) KEY("type", SPECIAL, PUBLIC | (flags), NULL, TRANSPORT)
#define COMMAND(name) KEY(name, SPECIAL, STDIO | REQUIRED, "\"npx\"", COMMAND)
#define ARGS(flags) KEY("args", STRING_LIST, STDIO | (flags), "[\"-y\", \"some-server\"]", ARGS)
#define ENV(name) TEXT_MAP(name, STDIO, ENV)
#define CWD(flags) KEY("cwd", STRING, STDIO | PUBLIC | (flags), "\"/srv/project\"", CWD)
#define URL(name, flags) KEY(name, SPECIAL, HTTP | (flags), "\"https://example.com/mcp\"", URL)
#define HEADERS(name) TEXT_MAP(name, HTTP, HEADERS)

#define IN(meaning) MCPS__FIELD_BIT(MCPS_FIELD_##meaning)
#define IN_ADDRESS_AND_COMMAND (IN(COMMAND) | IN(ARGS) | IN(ENV) | IN(URL) | IN(HEADERS))

#define IN_PATHS (IN(COMMAND) | IN(ARGS) | IN(CWD))

#define JSONC (MCPS_READ_COMMENTS | MCPS_READ_TRAILING_COMMAS)
#define STDIO_ALONE (1U << MCPS_TRANSPORT_STDIO)
#define NO_SSE (STDIO_ALONE | 1U << MCPS_TRANSPORT_HTTP)
#define ALL_TRANSPORTS (NO_SSE | 1U << MCPS_TRANSPORT_SSE)

#define UNIX (MCPS__LINUX | MCPS__MACOS)

/* The rows for a file in the `User` folder of the editors that a glob names, and of their servers.
 */
#define IN_EDITORS(editors, file)                                                                  \
    {"@/" editors "/User/" file}, {"~/.vscode-server*/data/User/" file},                           \
        {"$VSCODE_PORTABLE/user-data/User/" file},                                                 \
    {                                                                                              \
        "$XDG_DATA_HOME/code-server/User/" file                                                    \
    }

#define SHELL_FORMS (MCPS__FORM_BRACED | MCPS__FORM_DEFAULT | MCPS__FORM_BARE)
#define STAYS "the reference as literal text"
#define VANISHES "nothing in its place"

#endif
