/* Built against an installed libmcpclient: calls a tool of the server whose entry is its argument.
 */
#include <mcpclient.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    mcpc_client *client = NULL;

    if (argc != 2 || mcpc_new(&client) != MCPC_OK ||
        mcpc_add_server(client, "s", argv[1]) != MCPC_OK) {
        fprintf(stderr, "%s\n", mcpc_last_error());
        mcpc_free(client);
        return 2;
    }

    mcpc_request *call = mcpc_call(client, "s", "siblings", NULL);
    mcpc_status status = mcpc_wait(call);
    mcps_str text = mcpc_result_text(call);

    printf("%s %.*s\n", mcps_version(), (int)text.size, text.data);
    mcpc_request_free(call);
    mcpc_free(client);
    return status != MCPC_OK;
}
