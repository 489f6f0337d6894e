# bash completion for mcp-lint

_mcp_lint() {
    local commands="normalize restore tools fingerprint diff validate convert fuzz rules explain"
    local dialects="hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed
        opencode codex goose continue"
    local targets="openai openai-strict anthropic anthropic-strict gemini gemini-json bedrock xai
        moonshot llama-cpp"
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=check words

    if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]]; then
        command=${COMP_WORDS[1]}
    fi
    # bash splits --option=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    # With no reply, bash completes file names.
    COMPREPLY=()
    case $command:$previous in
    check:--format) words="text json sarif github" ;;
    *:--format) words="text json" ;;
    check:--fail-on) words="note warning error" ;;
    diff:--fail-on) words="breaking trust unknown compatible" ;;
    *:--dialect) words="$dialects" ;;
    check:--target) words="$targets portable all" ;;
    normalize:--target) words="$targets basic" ;;
    *:--max-loss) words="exact mapped narrower lossy" ;;
    *:--protocol) words="2024-11-05 2025-03-26 2025-06-18 2025-11-25 2026-07-28" ;;
    *:--only) words="definitions strip-nullable collapse-const-unions repair-objects" ;;
    *:--draft) words="draft-07 2019-09 2020-12" ;;
    *:--to) words="$dialects" ;;
    *:--env-file | *:--name-prefix | *:--config | *:--server | *:--report | *:-o) return ;;
    *:--output | *:--include | *:--exclude | *:--tool | *:--ref) return ;;
    *:--seed | *:--count | *:--timeout | *:--emit) return ;;
    *)
        if [[ $current == -* ]]; then
            words="-h --help --version $(_mcp_lint_options "$command")"
        elif [[ $command == explain ]]; then
            words=$(mcp-lint rules 2>/dev/null | cut -d ' ' -f 1)
        elif ((COMP_CWORD == 1)); then
            words=$commands
            _mcp_lint_reply -f -- "$current"
        fi
        ;;
    esac
    _mcp_lint_reply -W "${words-}" -- "$current"
}

_mcp_lint_reply() {
    local word
    while IFS= read -r word; do
        COMPREPLY+=("$word")
    done < <(compgen "$@")
}

_mcp_lint_options() {
    case $1 in
    check) echo --format --fail-on --dialect --env-file --no-env --check-env --fix --diff \
        --target --max-loss --protocol --name-prefix --config --server ;;
    normalize) echo --target --name-prefix --only --max-loss --compact --report --check -i \
        --in-place -o --output ;;
    tools) echo --format --include --exclude --config --server --dialect --env-file \
        --no-env ;;
    fingerprint) echo --format --dialect --env-file --no-env ;;
    diff) echo --format --fail-on ;;
    validate) echo --format --tool --draft --ref ;;
    convert) echo --to --dialect ;;
    fuzz) echo --seed --count --timeout -o --output --emit --format ;;
    rules) echo --format ;;
    esac
}

complete -o default -o filenames -F _mcp_lint mcp-lint
