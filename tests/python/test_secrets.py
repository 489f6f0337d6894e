"""A secret is planted in every position of a config, and must come out of no command.

A vendor's token is known by its shape, so it may stand anywhere. A password is known only by its
place, and stays a secret however that place is spelt or broken."""

import json
import random

import pytest
import yaml
from support import TARGET, run, write

CORE = "Zq8xW3mK7vT2pL9sB4nH6cD1fG5jR0yA2eU7"
TOKENS = [f"ghp_{CORE}", f"sk-ant-api03-{CORE}", f"xoxb-1234567890-{CORE}"]
# Many of the files are broken, and an error must hold no secret either.
ANY = (0, 1, 2)
FORMATS = [["--format", name] for name in ("text", "json", "sarif", "github")]
CHECKS = [*FORMATS, ["--diff"], ["--check-env"], ["fingerprint"], ["--fix"]]

LOCAL = {
    "command": "npx",
    "args": ["-y", "demo-mcp", "--root", "/srv"],
    "env": {"LEVEL": "info"},
    "cwd": "/srv",
    "timeout": 30,
}
REMOTE = {"url": "https://example.com/mcp", "headers": {"Accept": "text/plain"}, "type": "http"}
HERMES = {
    "trust": "full",
    "enabled": True,
    "transport": "sse",
    "tools": {"include": ["get_*"], "exclude": "drop", "resources": False},
    "oauth": {"client_id": "demo", "scope": "read"},
    "sampling": {"model": "small", "max_rpm": 5},
    "ssl_verify": True,
    "identity_header": {"name": "X-User", "value": "demo"},
}
JSON_EXTRAS = {"includeTools": ["a"], "autoApprove": ["a"], "disabled": False, "envFile": ".env"}
CONFIGS = {
    "config.yaml": {"mcp_servers": {"a": LOCAL | HERMES, "b": REMOTE | HERMES}, "model": "x"},
    ".mcp.json": {"mcpServers": {"a": LOCAL | JSON_EXTRAS, "b": REMOTE}},
    ".gemini/settings.json": {"mcpServers": {"a": LOCAL | JSON_EXTRAS, "b": REMOTE}},
    ".vscode/mcp.json": {
        "servers": {"a": LOCAL | JSON_EXTRAS, "b": REMOTE},
        "inputs": [{"id": "key", "type": "promptString", "default": "none"}],
    },
    "opencode.json": {"mcp": {"a": {"type": "local", "command": ["npx", "demo"]}, "b": REMOTE}},
    ".continue/config.yaml": {"mcpServers": [{"name": "a"} | LOCAL, {"name": "b"} | REMOTE]},
    ".codex/config.toml": {"mcp_servers": {"a": LOCAL | {"enabled_tools": ["a"]}, "b": REMOTE}},
}


def variants(value, plant):
    """Each copy of the value that has `plant` applied to one key or one part."""
    yield plant(value)
    if isinstance(value, list):
        for n, item in enumerate(value):
            for changed in variants(item, plant):
                yield [*value[:n], changed, *value[n + 1 :]]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield {(plant(key) if k == key else k): v for k, v in value.items()}
            for changed in variants(item, plant):
                yield {**value, key: changed}


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value)


def spell(name, config, rng):
    if name.endswith(".toml") and isinstance(config, dict):
        return "".join(f"{json.dumps(k)} = {as_toml(v)}\n" for k, v in config.items())
    if name.endswith(".yaml"):
        return yaml.safe_dump(
            config,
            sort_keys=False,
            default_flow_style=rng.choice([False, False, None, True]),
            default_style=rng.choice([None, None, None, '"', "'", "|", ">"]),
            width=rng.choice([30, 200]),
        )
    return json.dumps(config, indent=rng.choice([None, 2]))


# How many files go to the commands that take one. An emulator starts a program slowly.
ONE_BY_ONE = 6 if TARGET else 60


def leaks(output):
    return any(CORE[n : n + 6] in output for n in range(len(CORE) - 5))


def assert_no_leak(name, texts, rng):
    paths = [write(f"{n}/{name}", text) for n, text in enumerate(texts)]
    write("tools.json", [{"name": "a", "inputSchema": {"type": "object"}}])
    for path in rng.sample(paths, min(len(paths), ONE_BY_ONE)):
        listed = run("tools", "--config", path, "--server", "a", "tools.json", status=ANY)
        # Its standard output is a config, with the values copied.
        converted = run(
            "convert", "--to", rng.choice(["hermes", "codex", "cursor"]), path, status=ANY
        )
        assert not leaks(listed.stdout + listed.stderr + converted.stderr), path.read_text()
    for check in CHECKS:
        for group in (
            [[path] for path in paths[:ONE_BY_ONE]] if check == ["fingerprint"] else [paths]
        ):
            result = run(*check, *group, status=ANY)
            lines = (result.stdout + result.stderr).splitlines()
            found = [lines[max(n - 1, 0) : n + 1] for n, line in enumerate(lines) if leaks(line)]
            assert not found, (check, len(found), found[:8])
    assert run(*paths, status=1).stdout.count("\n") > len(paths) / 2


def damaged(text, rng):
    """One slip of the hand, which leaves the secret itself whole."""
    start = text.find(CORE)
    at = rng.choice([n for n in range(len(text)) if abs(n - start) < 90 and not 0 < n - start < 36])
    slip = rng.choice([*"\"'[]{},:#&*!|>%@`=-?\\\t\n ", ": ", "\n  ", "\r", "\x01", "", "", ""])
    is_kept = slip != "" or at == start
    return text[:at] + slip + text[at + (not is_kept) :]


@pytest.mark.parametrize("name", CONFIGS)
def test_a_token_in_any_key_or_value(name):
    rng = random.Random(name)

    def plant(old):
        token = rng.choice(TOKENS)
        forms = [token, f" {token}\n", f"{old} {token}", f"${{{token}}}", f"${{A:-{token}}}"]
        return rng.choice([*forms, f"{token},b", f"https://{token}@h/", "x " * 45 + token])

    configs = [config for _ in range(4) for config in variants(CONFIGS[name], plant)]
    assert_no_leak(name, [spell(name, config, rng) for config in configs], rng)


YAML_PLACES = [
    "&{} a",
    "*{}",
    "!{} a",
    "!!{} a",
    "!<{}> a",
    "a # {}",
    "!!int {}",
    "!!binary {}",
    '"\\q{}"',
    "|{}\n      a",
    "{{{}}}",
    "{{? [{}]: 1}}",
    "{{{0}: 1, {0}: 2}}",
    "{{<<: {}}}",
    "a\n{}",
    "a\n--- {}",
    "a\n...\n%{}\n---",
]


def test_a_token_in_any_part_of_yaml():
    texts = [
        f"mcp_servers:\n  a:\n    comand: a\n    {key}: {place.format(token)}\n"
        for key in ("trust", "args", "env", "other")
        for place in YAML_PLACES
        for token in TOKENS
    ]
    assert_no_leak("config.yaml", texts, random.Random(1))


def entries_with(password):
    yield from ({**LOCAL, "env": {key: password}} for key in ("API_KEY", "X"))
    yield {**LOCAL, "env": [f"API_KEY={password}"]}
    yield {**LOCAL, "env": f"API_KEY={password}"}
    yield {**LOCAL, "env": {"API_KEY": f"${{KEY:-{password}}}"}}
    yield {**LOCAL, "environment": {"API_KEY": password}}
    yield {**LOCAL, "api_key": password}
    yield {**LOCAL, "args": ["--token", password]}
    yield {**LOCAL, "args": [f"--password={password}"]}
    yield {**LOCAL, "args": f"--token {password}"}
    yield {**LOCAL, "args": [f"postgres://me:{password}@db/x"]}
    yield {**LOCAL, "command": f"demo --token {password}"}
    yield {**LOCAL, "command": f"API_KEY={password} demo"}
    yield {**LOCAL, "command": ["demo", "--token", password]}
    yield {**REMOTE, "headers": {"Authorization": f"Bearer {password}"}}
    yield {**REMOTE, "headers": [f"Authorization: Bearer {password}"]}
    yield {**REMOTE, "headers": f"X-Key: {password}"}
    yield {**REMOTE, "url": f"http://me:{password}@example.com/mcp"}
    yield {**REMOTE, "url": f"http://example.com/mcp?key={password}"}
    yield {**REMOTE, "url": f"example.com/{password}/mcp"}
    yield {**REMOTE, "auth": password}
    yield {**REMOTE, "oauth": {"client_secret": password}}


@pytest.mark.parametrize("name", CONFIGS)
def test_a_password_however_its_place_is_spelt_or_broken(name):
    rng = random.Random(name)
    root, servers = next(iter(CONFIGS[name].items()))
    texts = []
    for password in [CORE, f"{CORE}\n", f"a, b: {CORE}", f"p@ss #{CORE}"]:
        for entry in entries_with(password):
            one = [{"name": "a"} | entry] if isinstance(servers, list) else {"a": entry}
            spellings = [spell(name, {root: one}, rng) for _ in range(12)]
            texts += [spellings[0], *(damaged(text, rng) for text in spellings)]
    assert_no_leak(name, texts, rng)


def test_a_variables_value_is_never_shown():
    rng = random.Random(2)
    configs = variants(CONFIGS["config.yaml"], lambda _: "${PLANTED}")
    paths = [write(f"{n}/config.yaml", spell(".yaml", c, rng)) for n, c in enumerate(configs)]
    for value in [CORE, f" {CORE},\n", f"http://{CORE}:x/", f"/{CORE}/a b"]:
        for check in [*FORMATS, ["--diff"]]:
            result = run("--check-env", *check, *paths, env={"PLANTED": value})
            assert result.returncode == 1 and not leaks(result.stdout + result.stderr)
