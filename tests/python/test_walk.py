"""Which files a walk reaches, and whose it takes them for."""

import os
import subprocess

import pytest
from support import rules_of, run, run_json, write

KEY = "Xk3v9Qm2Lp7Rt5Wz8Yb4"
LEAKY = {"command": "demo", "env": {"API_TOKEN": KEY}}
SERVERS = {"mcpServers": {"a": LEAKY}}
REMOTE = {"url": "https://example.com/mcp"}


def walked(*options):
    return run_json("--no-env", *options, ".")["diagnostics"]


@pytest.mark.parametrize(
    "name, content",
    [
        *[
            (name, SERVERS)
            for name in [
                ".copilot/mcp-config.json",
                ".github/mcp.json",
                ".qwen/settings.json",
                ".amazonq/mcp.json",
                ".kiro/settings/mcp.json",
                ".junie/mcp/mcp.json",
                ".factory/mcp.json",
                "gemini-extension.json",
                ".claude-plugin/plugin.json",
                ".codex-plugin/plugin.json",
            ]
        ],
        (".vs/mcp.json", {"servers": {"a": LEAKY}}),
        ("github-copilot/intellij/mcp.json", {"servers": {"a": LEAKY}}),
        (".crush.json", {"mcp": {"a": {"type": "stdio", **LEAKY}}}),
        (".devcontainer.json", {"customizations": {"vscode": {"mcp": {"servers": {"a": LEAKY}}}}}),
        (".claude/settings.json", {"env": {"API_TOKEN": KEY}}),
        (
            ".vibe/config.toml",
            f'[[mcp_servers]]\nname="a"\ntransport="stdio"\ncommand="a b"\nenv.API_TOKEN="{KEY}"\n',
        ),
    ],
)
def test_the_secret_in_each_clients_file_is_all_that_is_found(name, content):
    write(name, content)
    assert rules_of(walked()) == ["literal-secret"]
    assert KEY not in run(".").stdout


@pytest.mark.parametrize(
    "neighbour, content",
    [
        (".claude-plugin/plugin.json", {"a": {"type": "http", **REMOTE}}),
        (
            ".codex-plugin/plugin.json",
            {"mcpServers": {"a": {**REMOTE, "bearer_token_env_var": "A"}}},
        ),
        (".cursor-plugin/plugin.json", {"mcpServers": {"a": REMOTE}}),
        ("App.sln", {"servers": {"a": REMOTE}}),
    ],
)
def test_a_neighbour_says_whose_the_file_is(neighbour, content):
    write(".mcp.json", content)
    assert "error" in [finding["severity"] for finding in walked()]
    write(neighbour, {"name": "a", "mcpServers": "./.mcp.json"})
    assert walked() == []


def test_other_programs_files_and_installed_packages_are_passed_over():
    write("app/config.yaml", "port: 1\n")
    write("proxy/config.yaml", "listen: 8080\nmcp_servers:\n  a: {endpoint: b}\n")
    write("env/pyvenv.cfg", "")
    write("env/lib/.mcp.json", SERVERS)
    assert walked() == []


def test_a_python_environments_marker_hides_no_clients_file():
    names = [".kiro/settings/mcp.json", "app/.cursor/mcp.json", "app/.mcp.json"]
    for name in names:
        write(name, SERVERS)
    for folder in (".kiro", ".kiro/settings", "app", "app/.cursor"):
        write(f"{folder}/pyvenv.cfg", "")
    assert [d["file"] for d in walked()] == names


def test_a_clients_folder_may_be_a_link():
    write("shared/settings.json", SERVERS)
    write("shared/other/.mcp.json", SERVERS)
    os.symlink("shared", ".gemini")
    os.symlink(".", "shared/.gemini")
    assert [d["file"] for d in walked()] == [
        ".gemini/settings.json",
        "shared/.gemini/settings.json",
        "shared/other/.mcp.json",
    ]


def test_the_settings_are_checked_even_with_no_config_under_them():
    write("a/.mcp-lint.yaml", "ignore: [{rule: syntax, reason: legacy}]\n")
    assert walked() == []
    write("a/.mcp-lint.yaml", "ignore: [{reason: legacy}]\n")
    assert "bad-settings" in run(".", status=2).stdout


def test_what_git_ignores_is_left_out_if_asked():
    for folder in ("kept", "out/deep", "local"):
        write(f"{folder}/.mcp.json", SERVERS)
    write(".gitignore", "out/\nlocal/.mcp.json\n")
    assert "cannot ask git" in run("--skip-ignored", ".", status=2).stderr
    subprocess.run(["git", "init", "-q"], check=True)
    assert len(walked()) == 3
    assert [finding["file"] for finding in walked("--skip-ignored")] == ["kept/.mcp.json"]


def test_a_kiro_agents_servers_are_checked():
    write(".kiro/agents/a.json", {"name": "a"})
    write(".kiro/agents/b.json", {"mcpServers": {"a": {**REMOTE, "headers": {"A": "$KEY"}}}})
    assert [(f["rule"], f["severity"]) for f in walked()] == [("foreign-variable", "warning")]


def test_a_root_key_is_corrected_though_its_servers_then_get_a_note():
    path = write(".vscode/mcp.json", {"mcpServers": {"a": {"command": "npx", "args": ["demo"]}}})
    run("--fix", path, status=0)
    assert path.read_text().startswith('{"servers"')
