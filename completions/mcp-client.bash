# bash completion for mcp-client

_mcp_client() {
    local commands="list status capture call resources read prompts prompt login logout serve"
    local dialects="hermes claude-code claude-desktop cursor vscode windsurf gemini cline roo zed
        opencode codex goose continue generic"
    local targets="basic none openai openai-strict anthropic anthropic-strict gemini gemini-json
        bedrock xai moonshot llama-cpp"
    local protocols="auto legacy stateless 2024-11-05 2025-03-26 2025-06-18 2025-11-25
        2026-07-28"
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command='' words='' word i

    # With no reply, bash completes file names.
    COMPREPLY=()
    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == -- ]]; then
            return
        elif [[ -z $command && " $commands " == *" $word "* ]]; then
            _mcp_client_takes_value "${COMP_WORDS[i - 1]}" || command=$word
        fi
    done
    # bash splits --option=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $command:$previous in
    call:--format | read:--format | prompt:--format) words="text json raw" ;;
    *:--format) words="text json" ;;
    *:--dialect) words=$dialects ;;
    *:--target) words=$targets ;;
    *:--protocol) words=$protocols ;;
    *)
        if _mcp_client_takes_value "$previous"; then
            return
        elif [[ $current == -* ]]; then
            words=$(_mcp_client_options "$command")
        elif [[ -z $command ]]; then
            words=$commands
        fi
        ;;
    esac
    while IFS= read -r word; do
        COMPREPLY+=("$word")
    done < <(compgen -W "$words" -- "$current")
}

_mcp_client_takes_value() {
    case $1 in
    -c | --config | --dialect | --env-file | --var | --state-dir | --profile) ;;
    --secret-env | --osv-endpoint | --watchdog | --server | --idle-timeout | --timeout) ;;
    --include | --exclude | --protocol | --format | --target | --url | -H | --header) ;;
    --env | --info | --max-name | --wait | --call-log | --http | --token-file) ;;
    --session-timeout) ;;
    *) return 1 ;;
    esac
}

_mcp_client_options() {
    echo -c --config --dialect --env-file --var --state-dir --profile --secret-env --osv-endpoint \
        --no-osv --loopback-only --watchdog --server --lazy --idle-timeout --timeout --untrusted \
        --include --exclude --protocol -v --verbose -h --help --version
    case $1 in
    list) echo --format --target ;;
    status) echo --format ;;
    capture) echo --url -H --header --env --info ;;
    call) echo --format --target -y --yes ;;
    resources) echo --format --templates ;;
    read) echo --format ;;
    prompts) echo --format ;;
    prompt) echo --format ;;
    login) echo --no-browser ;;
    serve) echo --target --no-prefix --max-name --wait --call-log --http --token-file --no-token \
        --session-timeout ;;
    esac
}

complete -o default -F _mcp_client mcp-client
