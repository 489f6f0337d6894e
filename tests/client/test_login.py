# build: sanitize
"""`mcp-client login` and `logout`."""

import contextlib
import re
import signal
import subprocess
from pathlib import Path

import pytest
from harness.issuer import fields, visit
from harness.waiting import until
from support import BUILD, ENVIRONMENT, ROOT, lint, write

CLIENT = [BUILD / "bin/mcp-client", "--state-dir", "state", "--loopback-only", "--no-osv"]


@pytest.fixture
def remote(make, issuer):
    """In Claude Code's dialect, which does not say that a server uses OAuth."""
    server = make("guarded http").guard(issuer)
    configure(server)
    return server


def configure(server, **keys):
    write(".mcp.json", {"mcpServers": {"s": {"type": "http", "url": server.url, **keys}}})


def client(*args, status=0, config=".mcp.json"):
    result = subprocess.run(
        [*CLIENT, "-c", config, *args],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=ENVIRONMENT,
        timeout=60,
    )
    assert result.returncode == status and "opensesame" not in result.stdout + result.stderr, result
    return result


@contextlib.contextmanager
def login(*args, status=0, config=".mcp.json", **variables):
    """The process, with the `url` that it has shown, and afterwards its `output`."""
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    command = [*CLIENT, "-c", config, "login", "s", *args]
    with subprocess.Popen(command, text=True, env=ENVIRONMENT | variables, **pipes) as process:
        try:
            process.url = next(line.strip() for line in process.stdout if "state=" in line)
            yield process
            process.wait(60)
        finally:
            process.kill()
        process.output = process.stdout.read()
    assert process.returncode == status and "opensesame" not in process.output, process.output


def type_in(process, text):
    process.stdin.write(text)
    process.stdin.flush()


@pytest.fixture
def browser():
    """A program that notes its arguments in the file `opened`."""
    path = write("bin/xdg-open", '#!/bin/sh\nprintf "%s\\n" "$@" > part && mv part opened\n')
    path.chmod(0o755)
    return path.resolve()


def test_from_the_first_refusal_to_a_logout(remote, browser):
    assert "run `mcp-client login s`" in client("call", "s", "echo", status=1).stderr
    with login(BROWSER=f"{browser} --new-tab") as process:
        process.stdin.close()
        until(Path("opened").exists)
        assert Path("opened").read_text().split() == ["--new-tab", process.url]
        assert visit(process.url)[0] == 200
    assert process.output.endswith("Logged in to s.\n")
    assert client("-v", "call", "s", "echo").stdout == "ok\n"
    assert client("logout", "s").stdout == "Logged out of s.\n"
    assert "run `mcp-client login s`" in client("call", "s", "echo", status=1).stderr


@pytest.mark.parametrize(
    ("args", "variables", "opens"),
    [
        ([], {"DISPLAY": ":9"}, True),
        ([], {}, False),
        ([], {"DISPLAY": ":9", "SSH_CONNECTION": "1"}, False),
        (["--no-browser"], {"DISPLAY": ":9"}, False),
    ],
)
def test_a_browser_opens_only_in_front_of_the_user_and_pasting_always_works(
    remote, issuer, browser, args, variables, opens
):
    with login(*args, PATH=f"{browser.parent}:/usr/bin:/bin", **variables) as process:
        until(lambda: Path("opened").exists() or not opens)
        type_in(process, f"\nwhat?\n{issuer.consent(process.url)}\n")
    assert "not the whole address" in process.output and "Logged in" in process.output
    assert Path("opened").exists() == opens


def test_the_address_is_only_data_to_the_browsers_shell(remote, issuer, browser):
    issuer.extra_metadata = {"authorization_endpoint": f"{issuer.origin}/a?b=$(>hit);'\"*`>hit`"}
    with login(status=1, BROWSER=str(browser)) as process:
        until(Path("opened").exists)
        type_in(process, "cancel\n")
    assert Path("opened").read_text() == process.url + "\n" and not Path("hit").exists()
    assert "given up" in process.output


def test_an_interrupt_ends_a_login(remote):
    with login(status=130) as process:
        process.send_signal(signal.SIGINT)
    assert list(Path("state").rglob("*.json")) == []


def test_a_wrong_api_key_is_no_call_for_a_login(remote, issuer):
    configure(remote, headers={"Authorization": "Bearer wrong-key"})
    error = client("call", "s", "echo", status=1).stderr
    assert "401" in error and "login" not in error and issuer.exchanges == []
    assert "does not use OAuth" in client("login", "s", status=1).stderr


def test_claude_codes_keys_name_the_client_and_the_metadata(remote, issuer):
    issuer.clients["public"] = None
    issuer.on["/odd"] = issuer.on.pop("/.well-known/oauth-authorization-server")
    configure(remote, oauth={"clientId": "public", "authServerMetadataUrl": f"{issuer.origin}/odd"})
    with login() as process:
        visit(process.url)
    assert fields(process.url)["client_id"] == "public"


def test_geminis_keys_stand_in_for_the_metadata(remote, issuer):
    del issuer.on["/.well-known/oauth-authorization-server"]
    oauth = {"authorizationUrl": "/authorize", "tokenUrl": "/token", "registrationUrl": "/register"}
    entry = {"httpUrl": remote.url, "oauth": {k: issuer.origin + v for k, v in oauth.items()}}
    config = write(".gemini/settings.json", {"mcpServers": {"s": entry}})
    with login(config=config) as process:
        visit(process.url)
    client("call", "s", "echo", config=config)


def test_the_manuals_configs_are_clean_and_it_names_only_keys_that_the_linter_knows():
    manual = (ROOT / "docs/oauth.md").read_text()
    examples = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert examples and all(lint(example) == [] for example in examples)
    cells = re.findall(r"^\| (`.*?) \|", manual.split("## Without a person")[0], re.MULTILINE)
    keys = re.findall(r"`(\w+)`", " ".join(cells))
    entry = {"url": "https://a.test", "auth": "oauth", "oauth": dict.fromkeys([*keys, "zzz"], "1")}
    unknown = [d["path"] for d in lint({"mcp_servers": {"s": entry}}) if d["rule"] == "unknown-key"]
    assert len(keys) > 15 and unknown == ["mcp_servers.s.oauth.zzz"]
