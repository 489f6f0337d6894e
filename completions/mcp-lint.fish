# Written by tools/generate.py from the program's tables.

# True if the command line is for this command; `-` stands for none.
function __mcp_lint_in --argument-names wanted
    set -l words (commandline -opc)
    set -l valued --format --fail-on --dialect --env-file --target --max-loss --protocol --name-prefix --config --server --only --report -o --output --include --exclude --tool --draft --ref --to --seed --count --timeout --emit
    for i in (seq 2 (count $words))
        if contains -- $words[$i] normalize restore tools fingerprint diff validate convert fuzz rules explain
            and test $i = 2
            test $words[$i] = $wanted
            return
        end
    end
    test $wanted = -
end

complete -c mcp-lint -s h -l help -d 'show the help; after a command, that command\'s'
complete -c mcp-lint -l version -d 'show the version'
complete -c mcp-lint -n __fish_is_first_arg -a normalize -d 'rewrite the schemas in tools/list dumps'
complete -c mcp-lint -n __fish_is_first_arg -a restore -d 'turn a model\'s call back into what the server expects'
complete -c mcp-lint -n __fish_is_first_arg -a tools -d 'list the tools of a dump that a filter keeps'
complete -c mcp-lint -n __fish_is_first_arg -a fingerprint -d 'hash the servers of a config, or the tools of a dump'
complete -c mcp-lint -n __fish_is_first_arg -a diff -d 'class the changes between two dumps'
complete -c mcp-lint -n __fish_is_first_arg -a validate -d 'check JSON against a schema'
complete -c mcp-lint -n __fish_is_first_arg -a convert -d 'print a config in another client\'s form'
complete -c mcp-lint -n __fish_is_first_arg -a fuzz -d 'find the dumps that break a program which rewrites them'
complete -c mcp-lint -n __fish_is_first_arg -a rules -d 'list the rules'
complete -c mcp-lint -n __fish_is_first_arg -a explain -d 'describe one rule, with an example'
complete -c mcp-lint -n '__mcp_lint_in -' -l format -x -a 'text json sarif github' -d 'the form of the output'
complete -c mcp-lint -n '__mcp_lint_in -' -l fail-on -x -a 'note warning error' -d 'exit with status 1 from this severity up'
complete -c mcp-lint -n '__mcp_lint_in -' -l fix -d 'make the edits that have one right answer, and report what is left'
complete -c mcp-lint -n '__mcp_lint_in -' -l diff -d 'show those edits, with secrets masked, and write nothing'
complete -c mcp-lint -n '__mcp_lint_in -' -l skip-ignored -d 'under a DIR, leave out what git ignores'
complete -c mcp-lint -n '__mcp_lint_in -' -l dialect -x -a 'hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed opencode codex goose continue copilot-cli copilot-jetbrains visual-studio qwen kiro amazon-q junie factory crush vibe continue-json claude-plugin codex-plugin gemini-extension devcontainer generic' -d 'the client that a config is for, if its path and content do not tell'
complete -c mcp-lint -n '__mcp_lint_in -' -l env-file -r -d 'also take variables from FILE, which wins over the others; through npm, write --dotenv'
complete -c mcp-lint -n '__mcp_lint_in -' -l no-env -d 'ignore the environment and the .env beside the config'
complete -c mcp-lint -n '__mcp_lint_in -' -l check-env -d 'also report the variables, programs and files that this machine lacks'
complete -c mcp-lint -n '__mcp_lint_in -' -l target -x -a 'openai openai-strict anthropic anthropic-strict gemini gemini-json bedrock xai moonshot llama-cpp portable all basic' -d 'also apply a provider\'s rules'
complete -c mcp-lint -n '__mcp_lint_in -' -l max-loss -x -a 'exact mapped narrower lossy' -d 'report only as a note what normalize mends within this label'
complete -c mcp-lint -n '__mcp_lint_in -' -l protocol -x -a '2024-11-05 2025-03-26 2025-06-18 2025-11-25 2026-07-28' -d 'check against one revision, the list\'s envelope included'
complete -c mcp-lint -n '__mcp_lint_in -' -l name-prefix -r -d 'count a host\'s prefix against the limits on names'
complete -c mcp-lint -n '__mcp_lint_in -' -l config -r -d 'with --server: check only the tools that its entry keeps, under their registered names'
complete -c mcp-lint -n '__mcp_lint_in -' -l server -r -d 'the server, in that config and in a dump of several'
complete -c mcp-lint -n '__mcp_lint_in normalize' -l target -x -a 'openai openai-strict anthropic anthropic-strict gemini gemini-json bedrock xai moonshot llama-cpp basic' -d 'the form to write'
complete -c mcp-lint -n '__mcp_lint_in normalize' -l name-prefix -r -d 'leave room in the names for a host\'s prefix'
complete -c mcp-lint -n '__mcp_lint_in normalize' -l only -x -a 'definitions strip-nullable collapse-const-unions repair-objects' -d 'take only these steps'
complete -c mcp-lint -n '__mcp_lint_in normalize' -l max-loss -x -a 'exact mapped narrower lossy' -d 'keep and report a tool that needs a worse edit than this'
complete -c mcp-lint -n '__mcp_lint_in normalize' -l compact -d 'drop the whitespace'
complete -c mcp-lint -n '__mcp_lint_in normalize' -l report -r -d 'write the edits and the reverse maps to FILE as JSON'
complete -c mcp-lint -n '__mcp_lint_in normalize' -l check -d 'write no dump; exit with status 1 if a tool would change'
complete -c mcp-lint -n '__mcp_lint_in normalize' -s i -l in-place -d 'replace each DUMP'
complete -c mcp-lint -n '__mcp_lint_in normalize' -s o -l output -r -d 'replace FILE'
complete -c mcp-lint -n '__mcp_lint_in tools' -l format -x -a 'text json' -d 'the form of the output'
complete -c mcp-lint -n '__mcp_lint_in tools' -l include -r -d 'keep only the tools that match'
complete -c mcp-lint -n '__mcp_lint_in tools' -l exclude -r -d 'drop the tools that match, if there is no --include'
complete -c mcp-lint -n '__mcp_lint_in tools' -l server -r -d 'the server\'s name, if not its key in the dump or the file\'s name'
complete -c mcp-lint -n '__mcp_lint_in tools' -l config -r -d 'apply that server\'s filter and trust from a config'
complete -c mcp-lint -n '__mcp_lint_in tools' -l dialect -x -a 'hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed opencode codex goose continue copilot-cli copilot-jetbrains visual-studio qwen kiro amazon-q junie factory crush vibe continue-json claude-plugin codex-plugin gemini-extension devcontainer generic' -d 'the client that a config is for, if its path and content do not tell'
complete -c mcp-lint -n '__mcp_lint_in tools' -l env-file -r -d 'also take variables from FILE, which wins over the others; through npm, write --dotenv'
complete -c mcp-lint -n '__mcp_lint_in tools' -l no-env -d 'ignore the environment and the .env beside the config'
complete -c mcp-lint -n '__mcp_lint_in fingerprint' -l format -x -a 'text json' -d 'the form of the output'
complete -c mcp-lint -n '__mcp_lint_in fingerprint' -l dialect -x -a 'hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed opencode codex goose continue copilot-cli copilot-jetbrains visual-studio qwen kiro amazon-q junie factory crush vibe continue-json claude-plugin codex-plugin gemini-extension devcontainer generic' -d 'the client that a config is for, if its path and content do not tell'
complete -c mcp-lint -n '__mcp_lint_in fingerprint' -l env-file -r -d 'also take variables from FILE, which wins over the others; through npm, write --dotenv'
complete -c mcp-lint -n '__mcp_lint_in fingerprint' -l no-env -d 'ignore the environment and the .env beside the config'
complete -c mcp-lint -n '__mcp_lint_in diff' -l format -x -a 'text json' -d 'the form of the output'
complete -c mcp-lint -n '__mcp_lint_in diff' -l fail-on -x -a 'breaking trust unknown compatible' -d 'exit with status 1 on these classes'
complete -c mcp-lint -n '__mcp_lint_in validate' -l format -x -a 'text json' -d 'the form of the output'
complete -c mcp-lint -n '__mcp_lint_in validate' -l tool -r -d 'use the input schema of this tool in DUMP'
complete -c mcp-lint -n '__mcp_lint_in validate' -l draft -x -a '2020-12 2019-09 draft-07' -d 'for a schema with no $schema'
complete -c mcp-lint -n '__mcp_lint_in validate' -l ref -r -d 'read references to URI from the file PATH, or those that start with URI from the directory PATH'
complete -c mcp-lint -n '__mcp_lint_in convert' -l to -x -a 'hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed opencode codex goose continue copilot-cli copilot-jetbrains visual-studio qwen kiro amazon-q junie factory crush vibe' -d 'the client to write for'
complete -c mcp-lint -n '__mcp_lint_in convert' -l dialect -x -a 'hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed opencode codex goose continue copilot-cli copilot-jetbrains visual-studio qwen kiro amazon-q junie factory crush vibe continue-json claude-plugin codex-plugin gemini-extension devcontainer generic' -d 'the client that a config is for, if its path and content do not tell'
complete -c mcp-lint -n '__mcp_lint_in fuzz' -l format -x -a 'text json' -d 'the form of the output'
complete -c mcp-lint -n '__mcp_lint_in fuzz' -l seed -r -d 'the same seed gives the same dumps'
complete -c mcp-lint -n '__mcp_lint_in fuzz' -l count -r -d 'how many dumps'
complete -c mcp-lint -n '__mcp_lint_in fuzz' -l timeout -r -d 'a longer run is a hang'
complete -c mcp-lint -n '__mcp_lint_in fuzz' -s o -l output -r -d 'where the shrunk files go'
complete -c mcp-lint -n '__mcp_lint_in fuzz' -l emit -r -d 'write the dumps there; needs no COMMAND'
complete -c mcp-lint -n '__mcp_lint_in rules' -l format -x -a 'text json' -d 'the form of the output'
complete -c mcp-lint -n '__mcp_lint_in explain' -f -a 'syntax strict-json encoding limit not-checked unreadable-env-file malformed-tool root-key server-entry misplaced-server duplicate-key server-name-collision unread-file unknown-key no-effect command-or-url foreign-key transport-type mixed-transports missing-key reserved-name wrong-type unquoted-value wrong-value surprising-number command-arguments suspicious-command detached-container broken-stdio stdout-banner launcher-usage unpassed-setting shell-syntax joined-arguments windows-space bridge-argument dangerous-command unpinned-package invalid-url likely-sse plain-http invalid-header identity-header tls-unverified empty-include ignored-exclude filter-pattern variable-syntax unset-variable foreign-variable undeclared-variable hidden-whitespace invisible-character stray-character literal-secret placeholder home-path windows-shell missing-command missing-path pasted-variable tool-field tool-name repeated-tool-name tool-name-collision schema-root annotations header-mark icon-source meta-key envelope invalid-keyword dangling-reference invalid-default accepts-nothing undeclared-required unknown-dialect suspicious-description hidden-text refused-tool-name shared-tool-name refused-description request-limit schema-limit refused-malformed root-not-object root-without-properties root-combinator unsupported-keyword ignored-keyword misplaced-keyword nullable-hint untyped-schema type-list boolean-schema refused-union refused-reference reference-siblings recursive-schema open-object free-keys empty-object optional-property refused-required-name refused-property-name array-without-items tuple refused-enum unsupported-format unsupported-pattern large-bound bad-settings bad-directive'
