# fish completion for mcp-client

set -l commands list status capture call resources read prompts prompt login logout serve
set -l dialects hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed \
    opencode codex goose continue generic
set -l targets basic none openai openai-strict anthropic anthropic-strict gemini gemini-json \
    bedrock xai moonshot llama-cpp
set -l protocols auto legacy stateless 2024-11-05 2025-03-26 2025-06-18 2025-11-25 2026-07-28

function __mcp_client_option --argument-names commands
    complete -c mcp-client -n "__fish_seen_subcommand_from $commands" $argv[2..-1]
end

complete -c mcp-client -n 'not __fish_seen_subcommand_from capture' -f
set -l before "not __fish_seen_subcommand_from $commands"
complete -c mcp-client -n $before -a list -d 'list the tools'
complete -c mcp-client -n $before -a status -d 'show the state of each server'
complete -c mcp-client -n $before -a capture -d 'print the tools of one server as it sent them'
complete -c mcp-client -n $before -a call -d 'call a tool'
complete -c mcp-client -n $before -a resources -d 'list resources'
complete -c mcp-client -n $before -a read -d 'read a resource'
complete -c mcp-client -n $before -a prompts -d 'list prompts'
complete -c mcp-client -n $before -a prompt -d 'get a prompt'
complete -c mcp-client -n $before -a login -d 'authorize with a server'
complete -c mcp-client -n $before -a logout -d 'forget the tokens of a server'
complete -c mcp-client -n $before -a serve -d 'be one server in front of all'

complete -c mcp-client -s c -l config -rF -d 'the config of any client'
complete -c mcp-client -l dialect -x -a "$dialects" -d 'the client that a config is for'
complete -c mcp-client -l env-file -rF -d 'also take variables from a file'
complete -c mcp-client -l var -x -d 'set a variable'
complete -c mcp-client -l state-dir -rF -d 'where the cache, tokens and logs are kept'
complete -c mcp-client -l profile -x -d 'value of the identity header'
complete -c mcp-client -l secret-env -x -d 'pass a variable to trusted servers'
complete -c mcp-client -l osv-endpoint -x -d 'where to ask about malware'
complete -c mcp-client -l no-osv -d 'do not ask about malware'
complete -c mcp-client -l loopback-only -d 'connect to no other address'
complete -c mcp-client -l watchdog -rF -d 'the mcp-watchdog program'
complete -c mcp-client -l server -x -d 'leave the other servers out'
complete -c mcp-client -l lazy -d 'start a server on its first use'
complete -c mcp-client -l idle-timeout -x -d 'seconds after which an idle server stops'
complete -c mcp-client -l timeout -x -d 'seconds for each call'
complete -c mcp-client -l untrusted -d 'ask before a tool that may write'
complete -c mcp-client -l include -x -d 'keep the tools that match'
complete -c mcp-client -l exclude -x -d 'drop the tools that match'
complete -c mcp-client -l protocol -x -a "$protocols" -d 'protocol revision'
complete -c mcp-client -s v -l verbose -d 'show the whole log'
complete -c mcp-client -s h -l help -d 'show the help'
complete -c mcp-client -l version -d 'show the version'

__mcp_client_option 'list status resources prompts' -l format -x -a "text json" -d 'output format'
__mcp_client_option 'list call serve' -l target -x -a "$targets" -d 'form of the schemas'
__mcp_client_option capture -l url -x -d 'a server that is in no config'
__mcp_client_option capture -s H -l header -x -d 'send a header'
__mcp_client_option capture -l env -x -d 'pass a variable to the command'
__mcp_client_option capture -l info -rF -d 'write the revision and identity to a file'
__mcp_client_option 'call read prompt' -l format -x -a "text json raw" -d 'output format'
__mcp_client_option call -s y -l yes -d 'approve the call'
__mcp_client_option resources -l templates -d 'list templates instead'
__mcp_client_option login -l no-browser -d 'only print the address'
__mcp_client_option serve -l no-prefix -d 'leave out the names of servers'
__mcp_client_option serve -l max-name -x -d 'longest name'
__mcp_client_option serve -l wait -x -d 'seconds to wait for a slow server'
__mcp_client_option serve -l call-log -rF -d 'append a line for each call'
__mcp_client_option serve -l http -x -d 'port to serve on'
__mcp_client_option serve -l token-file -rF -d 'file with the bearer token'
__mcp_client_option serve -l no-token -d 'let every local user call'
__mcp_client_option serve -l session-timeout -x -d 'seconds after which an idle session ends'
