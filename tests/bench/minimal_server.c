/* The least that a stdio server can be, so that a benchmark measures its client. It trusts that
 * client to write compact JSON with numeric ids. A file, if one is named, holds its list of tools.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char one_tool[] = "[{\"name\":\"echo\",\"inputSchema\":{\"type\":\"object\"}}]";

static void put_tools(const char *path)
{
    FILE *file = path ? fopen(path, "rb") : NULL;
    char block[1 << 14];

    if (!file) {
        printf("%s", one_tool);
        return;
    }
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        (void)fwrite(block, 1, size, stdout);
    (void)fclose(file);
}

int main(int argc, char **argv)
{
    for (char line[1 << 14]; fgets(line, sizeof line, stdin);) {
        const char *id = strstr(line, "\"id\":");

        if (!id)
            continue;
        printf("{\"jsonrpc\":\"2.0\",\"id\":%ld,", strtol(id + strlen("\"id\":"), NULL, 10));
        if (strstr(line, "\"tools/call\"")) {
            puts("\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"hello\"}]}}");
        } else if (strstr(line, "\"tools/list\"")) {
            printf("\"result\":{\"tools\":");
            put_tools(argc > 1 ? argv[1] : NULL);
            puts("}}");
        } else if (strstr(line, "\"initialize\"")) {
            puts("\"result\":{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{\"tools\":{}},"
                 "\"serverInfo\":{\"name\":\"minimal\",\"version\":\"1\"}}}");
        } else {
            puts("\"error\":{\"code\":-32601,\"message\":\"Method not found\"}}");
        }
        if (fflush(stdout) != 0)
            return 1;
    }
    return 0;
}
