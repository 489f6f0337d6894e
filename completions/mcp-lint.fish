# fish completion for mcp-lint

set -l dialects hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed \
    opencode codex goose continue
set -l targets openai openai-strict anthropic anthropic-strict gemini gemini-json bedrock xai \
    moonshot llama-cpp

# True if the command line is for this command; `check` stands for none.
function __mcp_lint_in
    set -l words (commandline -opc)
    set -l chosen check
    if contains -- "$words[2]" normalize restore tools fingerprint diff validate convert fuzz rules explain
        set chosen $words[2]
    end
    contains -- $chosen $argv
end

function __mcp_lint_option --argument-names commands
    complete -c mcp-lint -n "__mcp_lint_in $commands" $argv[2..-1]
end

complete -c mcp-lint -s h -l help -d 'show the help'
complete -c mcp-lint -l version -d 'show the version'

complete -c mcp-lint -n __fish_is_first_arg -a normalize -d 'rewrite the schemas in dumps'
complete -c mcp-lint -n __fish_is_first_arg -a restore -d 'turn a call back into what the server expects'
complete -c mcp-lint -n __fish_is_first_arg -a tools -d 'list the tools that a filter keeps'
complete -c mcp-lint -n __fish_is_first_arg -a fingerprint -d 'hash servers or tools'
complete -c mcp-lint -n __fish_is_first_arg -a diff -d 'class the changes between two dumps'
complete -c mcp-lint -n __fish_is_first_arg -a validate -d 'check JSON against a schema'
complete -c mcp-lint -n __fish_is_first_arg -a convert -d 'print a config for another client'
complete -c mcp-lint -n __fish_is_first_arg -a fuzz -d 'find the dumps that break a program'
complete -c mcp-lint -n __fish_is_first_arg -a rules -d 'list the rules'
complete -c mcp-lint -n __fish_is_first_arg -a explain -d 'describe one rule'

__mcp_lint_option explain -f -a '(mcp-lint rules 2>/dev/null | string replace -r " .*" "")'
__mcp_lint_option check -l format -x -a "text json sarif github" -d 'output format'
__mcp_lint_option check -l fail-on -x -a "note warning error" -d 'lowest severity that fails'
__mcp_lint_option 'check tools fingerprint convert' -l dialect -x -a "$dialects" \
    -d 'the client that a config is for'
__mcp_lint_option 'check tools fingerprint' -l env-file -r -d 'also take variables from a file'
__mcp_lint_option 'check tools fingerprint' -l no-env -d 'ignore the environment'
__mcp_lint_option check -l check-env -d 'report what this machine lacks'
__mcp_lint_option check -l fix -d 'make the edits that have one right answer'
__mcp_lint_option check -l diff -d 'show those edits'
__mcp_lint_option check -l target -x -a "$targets portable all" \
    -d 'also apply the rules of a provider'
__mcp_lint_option 'check normalize' -l max-loss -x -a "exact mapped narrower lossy" \
    -d 'worst edit to accept'
__mcp_lint_option check -l protocol -x -a "2024-11-05 2025-03-26 2025-06-18 2025-11-25 2026-07-28" \
    -d 'protocol revision'
__mcp_lint_option 'check normalize' -l name-prefix -x -d 'prefix that a host adds to names'
__mcp_lint_option 'check tools' -l config -r -d 'config with the filter to apply'
__mcp_lint_option 'check tools' -l server -x -d 'name of the server'
__mcp_lint_option normalize -l target -x -a "$targets basic" -d 'provider to rewrite for'
__mcp_lint_option normalize -l only -x -a "definitions strip-nullable collapse-const-unions repair-objects" \
    -d 'steps to run'
__mcp_lint_option normalize -l compact -d 'drop the whitespace'
__mcp_lint_option normalize -l report -r -d 'write the edits to a file'
__mcp_lint_option normalize -l check -d 'only say whether a tool would change'
__mcp_lint_option normalize -s i -l in-place -d 'replace each dump'
__mcp_lint_option normalize -s o -l output -r -d 'file to write'
__mcp_lint_option 'tools fingerprint diff validate fuzz rules' -l format -x -a "text json" \
    -d 'output format'
__mcp_lint_option tools -l include -x -d 'keep the tools that match'
__mcp_lint_option tools -l exclude -x -d 'drop the tools that match'
__mcp_lint_option diff -l fail-on -x -a "breaking trust unknown compatible" -d 'classes that fail'
__mcp_lint_option validate -l tool -x -d 'tool whose schema applies'
__mcp_lint_option validate -l draft -x -a "draft-07 2019-09 2020-12" -d 'default draft'
__mcp_lint_option validate -l ref -x -d 'where to read a reference from'
__mcp_lint_option convert -l to -x -a "$dialects" -d 'the client to write for'
__mcp_lint_option fuzz -l seed -x -d 'which dumps to make'
__mcp_lint_option fuzz -l count -x -d 'how many dumps'
__mcp_lint_option fuzz -l timeout -x -d 'seconds after which a run is a hang'
__mcp_lint_option fuzz -s o -l output -r -d 'directory for the shrunk files'
__mcp_lint_option fuzz -l emit -r -d 'directory to write the dumps to'
