"""The `policy` of the settings."""

import json
import shlex

import pytest
from support import lint, rules_of, run, run_json, write

SETTINGS = ".mcp-lint.yaml"
FINE, DENIED, OTHER, UNKNOWN = None, "denied", "not-allowed", "unresolved"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def entry_of(case):
    if case.startswith("{"):
        return json.loads(case)
    if case.startswith("url "):
        return {"type": "http", "url": case[4:]}
    command, *args = shlex.split(case)
    return {"command": command, "args": args}


def policy_findings(*args, **options):
    found = run_json(*args, **options)["diagnostics"]
    return [d for d in found if d["rule"].startswith("policy-")]


def assert_verdicts(policy, cases):
    """All cases are servers of one file, and each gets at most one finding."""
    write(SETTINGS, {"policy": policy})
    servers = {f"s{i}": entry_of(case) for i, case in enumerate(cases)}
    actual = {case: [] for case in cases}
    for finding in policy_findings(write(".mcp.json", {"mcpServers": servers})):
        assert finding["severity"] == "error"
        case = list(cases)[int(finding["path"].split(".")[1][1:])]
        actual[case].append(finding["rule"].removeprefix("policy-"))
    assert {c: v for c, v in actual.items() if v != ([cases[c]] if cases[c] else [])} == {}


def test_hosts():
    allowed = ["*.example.com", "localhost:8080", "[::1]", "10.0.0.*", "secure.test:443"]
    assert_verdicts(
        {"allow": {"hosts": allowed}, "deny": {"hosts": ["bad.example.com", "10.0.0.9"]}},
        {
            "url https://a.b.example.com/mcp": FINE,
            "url HTTPS://API.Example.COM.:8443/mcp": FINE,
            "url https://me:pw@api.example.com/${PATH}?k=${KEY}": FINE,
            "url http://localhost:8080/mcp": FINE,
            "url https://secure.test/mcp": FINE,
            "url http://[0:0:0:0:0:0:0:1]:9/mcp": FINE,
            "url http://10.0.0.8/mcp": FINE,
            "url http://localhost:8081/mcp": OTHER,
            "url http://secure.test/mcp": OTHER,
            "url https://example.com/mcp": OTHER,
            "url https://notexample.com/mcp": OTHER,
            "url https://api.example.com.other.test/": OTHER,
            "url https://api.example.com@other.test/": OTHER,
            "url https://other.test/.example.com": OTHER,
            "url https://other.test#.example.com": OTHER,
            "url https://other.test\\@api.example.com/": OTHER,
            "url https://api.example.com\\@other.test/": OTHER,
            "url https://BAD.example.com.:1/": DENIED,
            "url https:/bad.example.com": DENIED,
            "url https://b%61d.example.com": DENIED,
            "url https://\uff42ad\u3002example.com": DENIED,
            "url http://0xa.0.9/": DENIED,
            "url http://167772169/": DENIED,
            "url http://[::ffff:10.0.0.9]/": DENIED,
            "url ${URL:-https://bad.example.com/mcp}": DENIED,
            "url ${URL:-https://api.example.com/mcp}": UNKNOWN,
            "url https://${TEAM}.example.com/": UNKNOWN,
            "url https://api.example.com${REST}": UNKNOWN,
            "url https://other.test%2f.example.com/": UNKNOWN,
            "url unix:///run/mcp.sock": UNKNOWN,
            "url http://10.0.0.other.test/": OTHER,
            '{"httpUrl": "https://other.test", "url": "https://a.example.com"}': OTHER,
            '{"serverUrl": "https://other.test"}': OTHER,
            '{"transport": {"url": "https://other.test"}}': OTHER,
            '{"command": "demo", "uri": "https://other.test"}': OTHER,
            "npx -y mcp-remote https://api.example.com/mcp": FINE,
            "npx -y mcp-remote@1.0.0 https://other.test/mcp --header 'A: b'": OTHER,
            "cmd /c npx mcp-remote https://bad.example.com": DENIED,
            "npx -p mcp-remote mcp-remote ${URL}": UNKNOWN,
            "uvx mcp-proxy --transport sse https://other.test/sse": OTHER,
            "npx supergateway --sse https://other.test/sse": OTHER,
            "docker run -i node npx mcp-remote https://other.test": OTHER,
            "docker run -i bad.example.com/demo": DENIED,
            "ssh me@other.test demo": OTHER,
            "ssh -J a.example.com,other.test b.example.com demo": OTHER,
            "ssh -o HostName=other.test -o BatchMode=yes a.example.com demo": OTHER,
            "ssh -o 'ProxyCommand nc other.test 22' a.example.com demo": UNKNOWN,
            "ssh -o BatchMode=yes -J a.example.com b.example.com demo": FINE,
            "sshpass -e ssh other.test demo": OTHER,
            "node s.js --transport ssh --host db1 --user me": FINE,
            "npx demo ssh --port 22": FINE,
            "docker -H ssh://other.test run -i demo": OTHER,
            "docker -H unix:///run/docker.sock run -i demo": FINE,
            "npx -p mcp-remote mcp-remote-client https://other.test": OTHER,
            "npx @someone/mcp-remote https://other.test": OTHER,
            "uvx mcp-proxy-for-aws@latest https://other.test --region a": OTHER,
            "uvx mcp-proxy-sigv4 --endpoint=https://a.example.com": FINE,
            "uvx fastmcp run https://other.test/mcp": OTHER,
            "docker run -i ghcr.io/someone/mcp-proxy:1 https://other.test/sse": OTHER,
            "npx demo --site https://other.test": FINE,
            "fastmcp run server.py -- --api https://other.test": FINE,
            "npx remote-jobs-mcp --api https://other.test": FINE,
            "npx demo --site https://bad.example.com": DENIED,
            "node s.js --site=https://bad.example.com": DENIED,
            "uv run https://a.example.com/s.py": UNKNOWN,
            "node server.js": FINE,
            "npx -y demo": FINE,
            "bash start.sh": UNKNOWN,
        },
    )


def test_packages():
    allowed = ["@example/*", "Good_Tool", "exact@1.2.*", "npm:only-js", "github:example/*", "mcp-*"]
    denied = ["left-pad", "@example/old@1.0.0", "bad.tool", "mcp-old==1.0.0"]
    assert_verdicts(
        {"allow": {"packages": allowed}, "deny": {"packages": denied}},
        {
            "npx -y @example/a@latest": FINE,
            "npx -y @example/old@2.0.0": FINE,
            "npx -p @example/a some-bin": FINE,
            "npx alias@npm:@example/a": FINE,
            "npx exact@1.2.3": FINE,
            "npx only-js": FINE,
            "uvx good.tool[extra]==1.0": FINE,
            "uvx --from git+https://github.com/example/a.git@v1 a": FINE,
            "npx git+ssh://git@github.com:example/a.git#v1": FINE,
            "npx --registry https://registry.npmjs.org/ @example/a": FINE,
            "sh -c 'cd /srv && exec npx @example/a'": FINE,
            "deno run -A server.ts": FINE,
            "node server.js": FINE,
            "npx exact": OTHER,
            "uvx only-js": OTHER,
            "npx good-tool": OTHER,
            "npx @example/a@npm:other": OTHER,
            "npx @example/a@github:other/a": OTHER,
            "npx mcp-other/repo": OTHER,
            "npx mcp-a.tgz": OTHER,
            "npx https://mcp-other.test/a.tgz": OTHER,
            "npx ./local": OTHER,
            "npx -p other @example/a": OTHER,
            "uvx --with other good-tool": OTHER,
            "uvx --from 'good-tool @ git+https://other.test/a' good-tool": OTHER,
            "deno run jsr:@other/a": OTHER,
            "npx @example/old": DENIED,
            "npx Left-Pad@1": DENIED,
            "npx a@npm:left-pad@1.0.0": DENIED,
            "npx left-pad@github:example/a": DENIED,
            "npx left-pad@${VERSION}": DENIED,
            "uvx --with good-tool,Bad__Tool good-tool": DENIED,
            "pipx run --spec bad-tool x": DENIED,
            "'C:\\Program Files\\nodejs\\NPX.CMD' -y left-pad": DENIED,
            "cmd.exe /c 'npx -y left-pad'": DENIED,
            "/usr/bin/env A=1 pnpm dlx left-pad": DENIED,
            "bash -lc 'true; npx left-\"pad\"'": DENIED,
            "timeout 9 npx left-pad": DENIED,
            "op run -- npx left-pad": DENIED,
            "npx mcp-proxy npx left-pad": DENIED,
            "npx mcp-gateway --stdio 'npx -y left-pad'": DENIED,
            '{"command": "npx -y left-pad"}': DENIED,
            '{"command": ["npx", "-y", "left-pad"]}': DENIED,
            '{"command": {"path": "npx", "args": ["left-pad"]}}': DENIED,
            '{"cmd": "npx", "args": ["left-pad"], "disabled": true}': DENIED,
            "uvx mcp-old==1.0": DENIED,
            "uvx mcp-old==1.0.1": FINE,
            "sh -c 'npm install -g left-pad && pad'": DENIED,
            "deno -A npm:left-pad": DENIED,
            "deno x other": UNKNOWN,
            "npm create other": UNKNOWN,
            "sh -c 'python3 -m pip install other && other'": UNKNOWN,
            "go run other.test/a@latest": UNKNOWN,
            "go run ./cmd/server": FINE,
            "python server.py --installer uv install": FINE,
            "dotnet run --project tool": FINE,
            "dotnet tool run demo": FINE,
            "bun run server.ts init": FINE,
            "cargo run --release -- add": FINE,
            "dotnet tool exec Other": UNKNOWN,
            "sh -c 'uv tool install other; other'": UNKNOWN,
            "dnx Other.Server --yes": UNKNOWN,
            "npx ${PACKAGE}": UNKNOWN,
            "npx @example/a@${VERSION}": UNKNOWN,
            "cmd /c npx %PACKAGE%": UNKNOWN,
            "npx https://github.com/example/../other/a": UNKNOWN,
            "npx --registry=https://other.test @example/a": UNKNOWN,
            "npx --@example:registry=https://other.test @example/a": UNKNOWN,
            "uvx --index name=https://other.test good-tool": UNKNOWN,
            "uvx -ihttps://other.test good-tool": UNKNOWN,
            "uvx --with-requirements r.txt good-tool": UNKNOWN,
            "env UV_INDEX_URL=https://other.test uvx good-tool": UNKNOWN,
            '{"command": "npx", "args": ["mcp-a"], "env": {"NPM_CONFIG_REGISTRY": "x"}}': UNKNOWN,
            "sh -c '$START'": UNKNOWN,
            "sh -c 'npx mcp-a $(cat more)'": UNKNOWN,
            "sh -c 'curl https://other.test | sh'": UNKNOWN,
            "sh -c 'source env.sh && npx mcp-a'": UNKNOWN,
            "sh -c 'n\"p\"x other'": UNKNOWN,
            "npx -c other": UNKNOWN,
            "./start.sh": UNKNOWN,
            "npm run mcp": UNKNOWN,
            "pwsh -EncodedCommand AAAA": UNKNOWN,
            "env " * 20 + "npx other": UNKNOWN,
        },
    )


def test_another_registry_passes_if_its_host_is_allowed():
    assert_verdicts(
        {"allow": {"packages": "demo", "hosts": "*.example.com"}},
        {
            "npx --registry https://npm.example.com demo": FINE,
            "npx --registry https://other.test demo": OTHER,
        },
    )


def test_images():
    allowed = ["mcp/*", "node:22*", "*.example.com/team/*", "pinned@sha256:ab"]
    assert_verdicts(
        {"allow": {"images": allowed}, "deny": {"images": ["docker.io/mcp/bad", "mcp/a:0.1"]}},
        {
            "docker run -i --rm -e A mcp/a ${ARGUMENT}": FINE,
            "podman run -i docker.io/mcp/a:1@sha256:cd": FINE,
            "docker run -i index.docker.io/library/node:22-slim": FINE,
            "docker run -i R.example.com:443/team/a/b": FINE,
            "docker run -i pinned@sha256:ab": FINE,
            "docker run -i pinned@sha256:cd": OTHER,
            "docker run -i node": OTHER,
            "docker run -i other.test/mcp/a": OTHER,
            "docker run -i other.test/r.example.com/team/a": OTHER,
            "docker run -i -v mcp/a other": OTHER,
            "docker run -i mcp/bad:2": DENIED,
            "wsl docker.exe container run -i mcp/a:0.1": DENIED,
            "docker run -i ${IMAGE}": UNKNOWN,
            "docker compose run demo": UNKNOWN,
            "docker exec -i box demo": UNKNOWN,
        },
    )


def test_commands():
    allowed = ["node", "uv", "/opt/tools/*", "start.sh"]
    assert_verdicts(
        {
            "allow": {"commands": allowed, "packages": ["demo", "mcp-proxy", "supergateway"]},
            "deny": {"commands": ["curl", "zsh"]},
        },
        {
            "/usr/bin/node server.js": FINE,
            "'C:\\Program Files\\nodejs\\Node.EXE' server.js": FINE,
            "${HOME}/bin/node server.js": FINE,
            "/opt/tools/demo": FINE,
            "uv run server.py": FINE,
            "npx demo": FINE,
            "cmd /c node server.js": FINE,
            "sh -c 'export A=1; node server.js'": FINE,
            "bash ./start.sh": FINE,
            "python server.py": OTHER,
            "/opt/tools/../../tmp/demo": OTHER,
            "./npx demo": OTHER,
            "docker run -i demo": OTHER,
            "sh -c 'node a.js; python b.py'": OTHER,
            "env A=1 /usr/bin/curl x": DENIED,
            "zsh -c 'node a.js'": DENIED,
            '{"url": "https://a.test", "headersHelper": "curl -s x"}': DENIED,
            "timeout -k 1 9 nice -n 5 curl x": DENIED,
            "timeout 9 node a.js": FINE,
            "uvx mcp-proxy --port 80 curl": DENIED,
            "uvx mcp-proxy https://a.test/sse": FINE,
            "npx mcp-proxy --port 80 -- python a.py": OTHER,
            "npx mcp-proxy --port 80 node a.js": FINE,
            "npx supergateway --stdio 'curl x'": DENIED,
            "'D:\\Drive - Work\\node.exe' a.js": FINE,
            "${TOOLS:-/opt/tools}/demo": OTHER,
            "cmd '/cpython a.py'": UNKNOWN,
            "cmd /c bin/other.cmd": UNKNOWN,
            "${COMMAND}": UNKNOWN,
        },
    )


def test_an_empty_allow_list_allows_nothing_of_its_kind():
    assert_verdicts(
        {"allow": {"packages": ["demo"], "images": [], "commands": []}},
        {"npx demo": FINE, "url https://a.test": FINE, "docker run -i a": OTHER, "demo": OTHER},
    )


def test_a_deny_list_alone_passes_what_it_cannot_resolve():
    assert_verdicts(
        {"deny": {"packages": "left-pad", "hosts": "bad.test"}},
        {
            "npx ${PACKAGE}": FINE,
            "url ${URL}": FINE,
            "./start.sh": FINE,
            "sh -c 'if true; then npx left-pad; fi'": DENIED,
            "sh -c '(npx left-pad)'": DENIED,
            "sh -c 'eval \"npx left-pad\"'": DENIED,
            "npx -c 'npx left-pad'": DENIED,
        },
    )
    (found,) = policy_findings(".mcp.json", env={"URL": "https://bad.test/x"})[:1]
    assert found["path"] == "mcpServers.s1.url" and "`bad.test` in `deny.hosts`" in found["message"]


def test_require_pinned():
    assert_verdicts(
        {"require-pinned": True},
        {
            "npx a@1.0.0": FINE,
            "npx ${PACKAGE}@1.0.0": FINE,
            "docker run -i ${REGISTRY}/a:1.0": FINE,
            "uvx --from ${workspaceFolder} a": FINE,
            "deno run ${HOME}/a.ts": FINE,
            "uvx --with b==2.0 a==1.0": FINE,
            "uvx --from ${PWD} a": FINE,
            "deno run -A ${SERVER_SCRIPT}": FINE,
            "npx mcp-directus@${V}": "unpinned",
            "uvx --with b a==1.0": "unpinned",
            "npx a@${VERSION:-1.0.0}": "unpinned",
            "npx ${PACKAGE}": "unpinned",
            "docker run -i a:${TAG}": "unpinned",
        },
    )


@pytest.mark.parametrize(
    "name, content",
    [
        (".gemini/settings.json", {"mcp": {"serverCommand": "npx left-pad"}}),
        (".qwen/settings.json", {"mcp": {"serverCommand": "npx left-pad"}}),
        ("mcp.json", {"tools": [], "parameters": 1, "mcpServers": {"a": entry_of("npx left-pad")}}),
        (".amazonq/cli-agents/a.json", {"mcpServers": {"a": entry_of("npx left-pad")}}),
    ],
)
def test_servers_in_less_usual_places_count(name, content):
    write(SETTINGS, {"policy": {"deny": {"packages": "left-pad"}}})
    write(name, content)
    assert rules_of(policy_findings(".")) == ["policy-denied"]


def test_lists_add_up_and_the_last_switch_wins():
    first = {"allow": {"packages": "a"}, "require-pinned": True}
    second = {"allow": {"packages": "b"}, "require-pinned": False}
    write(SETTINGS, {"policy": first, "overrides": [{"files": "lax/**", "policy": second}]})
    config = {"mcpServers": {name: entry_of(f"npx -y {name}") for name in "ab"}}
    assert sorted(rules_of(lint(config, name=".mcp.json"))) == [
        "policy-not-allowed",
        *["policy-unpinned"] * 2,
    ]
    assert rules_of(lint(config, name="lax/.mcp.json")) == ["unpinned-package"] * 2


def test_a_server_that_is_off_or_a_blank_keeps_the_error():
    write(SETTINGS, {"policy": {"allow": {"hosts": []}, "require-pinned": True}})
    servers = {"a": {"url": "https://<your-host>/"}, "b": {**entry_of("npx a"), "disabled": True}}
    found = policy_findings(write("other.json", {"mcpServers": servers}), status=1)
    assert [d["severity"] for d in found] == ["error"] * 2


def test_another_clients_section_counts():
    write(SETTINGS, {"policy": {"deny": {"packages": "left-pad"}}})
    write("demo.sln", "")
    config = {"servers": {}, "mcpServers": {"a": entry_of("npx left-pad")}}
    assert rules_of(policy_findings(write(".mcp.json", config))) == ["policy-denied"]


def test_servers_that_cannot_be_read_are_not_allowed():
    write(SETTINGS, {"policy": {"allow": {"hosts": "a.test"}}})
    unread = {
        ".mcp.json": '{"mcpServers": {',
        ".claude-plugin/plugin.json": {"name": "a", "mcpServers": "./servers.json"},
        ".continue/config.yaml": "name: a\nversion: '1'\nmcpServers:\n  - uses: a/b\n",
    }
    for name, content in {**unread, "config.yaml": "a: [", ".zed/settings.json": ""}.items():
        write(name, content)
    found = policy_findings(".")
    assert [(d["file"], d["rule"]) for d in found] == [
        (name, "policy-unresolved") for name in sorted(unread)
    ]


def test_every_spelling_of_auto_approval():
    def server(**keys):
        return {"mcpServers": {"s": {"command": "demo", **keys}}}

    codex = '[mcp_servers.s]\ncommand = "demo"\n'
    # Each has what approves, and what to put in its place so that it asks.
    cases = [
        ("cline_mcp_settings.json", server(autoApprove=["a"]), '["a"]', "[]"),
        (".roo/mcp.json", server(alwaysAllow=["a"], disabled=True), '["a"]', "[]"),
        (".cursor/mcp.json", server(autoApprove=["a"]), '["a"]', "[]"),
        (".gemini/settings.json", server(trust=True), "true", "false"),
        ("config.yaml", "mcp_servers: {s: {command: a, trust: full}}", "full", "untrusted"),
        (".codex/config.toml", codex + 'default_tools_approval_mode="approve"', "approve", "auto"),
        (".codex/config.toml", codex + 'tools.a.approval_mode="approve"', "approve", "prompt"),
        (".mcp.json", server(tools=[{"permission_policy": "always_allow"}]), "_allow", "_ask"),
        (".claude/settings.json", {"permissions": {"allow": ["mcp__s"]}}, "mcp__s", "Read"),
        (".qwen/settings.json", {"tools": {"approvalMode": "yolo"}}, "yolo", "plan"),
        ("opencode.json", {"permission": {"s_*": "allow"}}, "s_*", "bash"),
        (
            "opencode.json",
            {"agent": {"a": {"permission": {"s_*": {"*": "allow"}}}}},
            "s_*",
            "plan_exit",
        ),
        (
            ".gemini/settings.json",
            {"tools": {"allowed": ["s__a"]}},
            "s__a",
            "run_shell_command(rm __a__)",
        ),
        ("opencode.json", {"permission": "allow"}, "allow", "ask"),
        (".zed/settings.json", {"agent": {"always_allow_tool_actions": True}}, "true", "false"),
        ("goose/config.yaml", "GOOSE_MODE: auto\n", "auto", "approve"),
        ("crush.json", {"permissions": {"allowed_tools": ["mcp_s_a"]}}, "mcp_s_a", "view"),
        (".kiro/agents/a.json", {"allowedTools": ["@s/a"]}, "@s/a", "@builtin"),
        (".vibe/config.toml", "bypass_tool_permissions = true", "true", "false"),
    ]
    write(SETTINGS, {"policy": {"forbid-auto-approval": True}})
    for i, (name, content, approving, asking) in enumerate(cases):
        text = write(f"yes/{i:02}/{name}", content).read_text()
        write(f"no/{i}/{name}", text.replace(approving, asking))
    assert [(d["file"], d["rule"], d["severity"]) for d in policy_findings(".")] == [
        (f"yes/{i:02}/{case[0]}", "policy-auto-approval", "error") for i, case in enumerate(cases)
    ]


def test_no_secret_is_shown():
    write(SETTINGS, {"policy": {"allow": {"hosts": [], "packages": [], "commands": []}}})
    cases = [
        "url https://me:hunter2@a.test/hunter2?key=hunter2",
        "url https://hunter2:1/2@a.test/",
        "url ${URL}",
        f"npx {TOKEN}",
        "npx --auth-token hunter2 demo",
        "npx git+https://hunter2@a.test/hunter2",
        "demo --key hunter2",
        '{"command": "uvx", "args": ["a"], "env": {"UV_INDEX": "https://hunter2.test"}}',
    ]
    write(".mcp.json", {"mcpServers": {f"s{i}": entry_of(c) for i, c in enumerate(cases)}})
    found = policy_findings(".mcp.json", env={"URL": "https://hunter2.test"})
    assert len({d["path"].split(".")[1] for d in found}) == len(cases)
    assert "hunter2" not in json.dumps(found) and TOKEN not in json.dumps(found).lower()


@pytest.mark.parametrize(
    "policy, words",
    [
        ("[a]", "not a mapping"),
        ("{alow: {}}", "did you mean `allow`"),
        ("{deny: {host: [a]}}", "did you mean `hosts`"),
        ("{allow: {hosts: }}", "write `[]`"),
        ("{deny: {hosts: ['https://a.test/']}}", "no scheme"),
        ("{deny: {packages: ['a>=1']}}", "exact version"),
        ("{deny: {commands: ['rm -rf']}}", "no arguments"),
        ("{deny: {images: [r.example.com]}}", "team/*"),
        ("{deny: {images: [1]}}", "a glob"),
        ("{require-pinned: yes}", "`true` or `false`"),
    ],
)
def test_a_mistake_in_the_policy_is_told(policy, words):
    assert words in run(write(SETTINGS, f"policy: {policy}\n"), status=2).stdout
