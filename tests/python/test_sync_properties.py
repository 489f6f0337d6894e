"""`mcp-lint sync` from every dialect to every dialect, on seeded servers in seeded layouts.

Python's own parsers read the results. MCP_THOROUGH=1 tries more seeds."""

import copy
import json
import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest
import yaml
from layouts import Layout
from support import run, run_json, write

tomllib = pytest.importorskip("tomllib")
client_model = pytest.importorskip("client_model")

PATHS = {
    **client_model.PATHS,
    "copilot-cli": ".copilot/mcp-config.json",
    "copilot-jetbrains": "github-copilot/intellij/mcp.json",
    "visual-studio": ".vs/mcp.json",
    "qwen": ".qwen/settings.json",
    "kiro": ".kiro/settings/mcp.json",
    "amazon-q": ".amazonq/mcp.json",
    "junie": ".junie/mcp/mcp.json",
    "factory": ".factory/mcp.json",
    "crush": "crush.json",
    "vibe": ".vibe/config.toml",
}
JSONC = {"vscode", "zed", "opencode", "gemini", "copilot-cli"}
SECRET = "fake0123456789abcdef"
SEEDS = range(12 if os.environ.get("MCP_THOROUGH") else 1)


def test_every_dialect_is_tried():
    choices = run("convert", "--to", "?", "-", status=2).stderr
    assert set(re.findall(r"[\w-]+", choices[choices.index("hermes") :].split("\n")[0])) - {
        "or"
    } == set(PATHS)


def load(dialect, text):
    if PATHS[dialect].endswith(".toml"):
        return tomllib.loads(text)
    if PATHS[dialect].endswith(".yaml"):
        return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda found: found[1] or "", text))


def servers_in(root):
    """The key of the section, and its servers by name."""
    key = next(
        k
        for k in root
        if re.search("(?i)servers|^mcp$|extensions", k) and not is_list_of_off(root[k])
    )
    section = root[key]
    return key, {e["name"]: e for e in section} if isinstance(section, list) else section


def is_list_of_off(value):
    return isinstance(value, dict) and "excluded" in value


def some(rng, choices):
    return rng.sample(choices, rng.randrange(len(choices) + 1))


def random_server(rng):
    """As Hermes has it, which can say the most."""
    if rng.random() < 0.6:
        words = ["--verbose", "two words", 'a"b', "é#: x", "8080", "true", "--verbose"]
        env = [("MODE", rng.choice(["fast", "1"])), ("REGION", "${REGION}"), ("LEVEL", "no")]
        entry = {"command": rng.choice(["first-mcp", "second-mcp"]), "args": some(rng, words)}
        entry["env"] = dict(some(rng, env))
    else:
        headers = [("Authorization", "Bearer ${API_TOKEN}"), ("X-Team", rng.choice("ab"))]
        entry = {"url": f"https://{rng.choice('ab')}.example.org/mcp"}
        entry["headers"] = dict(some(rng, [*headers, ("X-Region", "${REGION}")]))
    extras = [
        ("timeout", rng.choice([30, 90])),
        ("trust", "untrusted"),
        ("tools", {rng.choice(["include", "exclude"]): rng.sample(["get", "put", "drop"], 2)}),
    ]
    return {**entry, **dict(some(rng, extras))}


def operands(folder):
    return [f"{dialect}:{folder}/{path}" for dialect, path in PATHS.items()]


def read_all(folder):
    return {d: Path(folder, path).read_bytes().decode() for d, path in PATHS.items()}


def write_all(folder, texts):
    for dialect, text in texts.items():
        write(f"{folder}/{PATHS[dialect]}", text)


def in_every_dialect(folder, servers):
    source = write(f"{folder}.yaml", {"mcp_servers": servers})
    run("sync", "--copy-secrets", f"hermes:{source}", *operands(folder))
    return {dialect: load(dialect, text) for dialect, text in read_all(folder).items()}


def stale_target(rng, dialect, root):
    """With a key that no other client has in each server, and other settings around them."""
    root = copy.deepcopy(root)
    for entry in servers_in(root)[1].values():
        members = [*entry.items(), ("x-own", ["own-value"])]
        rng.shuffle(members)
        entry.clear()
        entry.update(members)
    root = {"x-before": {"list": [1, "kept-before"]}, **root, "x-after": {"a": "kept-after"}}
    suffix = Path(PATHS[dialect]).suffix
    return Layout(rng, dialect in JSONC or suffix != ".json").text(root, suffix)


def findings(*folders):
    found = run_json("--no-env", *(f"{f}/{p}" for f in folders for p in PATHS.values()))
    return Counter((d["file"], d["rule"]) for d in found["diagnostics"] if d["severity"] != "note")


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(item in rest for item in part)


def words(text):
    return re.findall(r"[\w-]+|\s|.", text)


def assert_kept(dialect, before, after):
    """`own` is only in the target. No line that names nothing of the other servers may change."""
    (key, old), (_, new) = (servers_in(load(dialect, text)) for text in (before, after))
    assert new["own"] == old["own"]
    assert all(new[name]["x-own"] == ["own-value"] for name in old)
    rest = [{k: v for k, v in load(dialect, text).items() if k != key} for text in (before, after)]
    assert rest[0] == rest[1]
    marked = r"[^\n,{]*(?:kept-before|kept-after|own-value|own-mcp)[^\n,}\r]*"
    assert is_subsequence(re.findall(r"kept-\w+|own-value|own-mcp", before), words(after))
    # The last member of an object gains or loses a comma before its comment.
    old_text, new_text = (text.replace(", //", " //") for text in (before, after))
    assert [part for part in re.findall(marked, old_text) if part.strip() not in new_text] == []
    remarks = re.findall(
        r'(?m)(?:kept-|own|x-|\bs\d"?(?::[ {]*|\] )(?=#|//)).*(remark-\d+\.)', before
    )
    assert [remark for remark in remarks if remark not in after] == []
    assert ("\r\n" in before) == ("\r\n" in after) or "\n" not in before
    assert not ("\r\n" in before and re.search(r"(?<!\r)\n", after))
    assert before.endswith("\n") == after.endswith("\n")


@pytest.fixture(scope="module", params=SEEDS)
def world(request, tmp_path_factory):
    """The wanted servers and the stale ones, in every dialect."""
    rng, folder = random.Random(request.param), tmp_path_factory.mktemp("world")
    wanted = {f"s{n}": random_server(rng) for n in range(5)}
    wanted["pinned"] = {
        "command": "pinned-mcp",
        "args": ["release-one"],
        "env": {"API_KEY": SECRET},
    }
    stale = {f"s{n}": random_server(rng) for n in range(4)}
    stale["own"] = {"command": "own-mcp"}
    stale = dict(rng.sample(sorted(stale.items()), len(stale)))
    return request.param, *(
        in_every_dialect(folder / n, s) for n, s in [("a", wanted), ("b", stale)]
    )


@pytest.mark.parametrize("dialect", PATHS)
def test_from_each_dialect_to_all(dialect, world):
    seed, wanted, stale = world
    rng = random.Random(f"{seed} {dialect}")
    text = Layout(rng, False).text(wanted[dialect], Path(PATHS[dialect]).suffix)
    source = f"{dialect}:{write('source', text)}"
    before = {name: stale_target(rng, name, root) for name, root in stale.items()}
    write_all("old", before)
    write_all("new", before)

    said = run("sync", source, *operands("new"), *operands("fresh"))
    assert "error" not in said.stderr and SECRET not in said.stdout + said.stderr
    after, fresh = read_all("new"), read_all("fresh")
    for name in PATHS:
        assert_kept(name, before[name], after[name])
        assert SECRET not in after[name] + fresh[name]
        # What a new file has, the edited one has too.
        edited = servers_in(load(name, after[name]))[1]
        for server, entry in servers_in(load(name, fresh[name]))[1].items():
            for key in set(entry) & {
                "command",
                "cmd",
                "args",
                "url",
                "uri",
                "serverUrl",
                "httpUrl",
            }:
                assert edited[server][key] == entry[key], (name, server)

    found = findings("old", "new")
    worse = [(f, r) for (f, r), n in found.items() if n > found[re.sub("^new/", "old/", f), r]]
    assert worse == []

    assert run("sync", "--check", source, *operands("new"), *operands("fresh")).stdout == ""

    # One word changes in the source, and only that word in the targets.
    write("source", text.replace("release-one", "release-two"))
    run("sync", source, *operands("new"))
    assert read_all("new") == {n: t.replace("release-one", "release-two") for n, t in after.items()}


def test_a_server_that_is_added_and_pruned_leaves_no_trace(world):
    seed, _, stale = world
    rng = random.Random(seed)
    before = {name: stale_target(rng, name, root) for name, root in stale.items()}
    write_all("new", before)
    run(
        "sync",
        f"hermes:{write('more', {'mcp_servers': {'more': {'command': 'more-mcp'}}})}",
        *operands("new"),
    )
    for name, text in read_all("new").items():
        assert is_subsequence(words(before[name]), words(text)) and "more-mcp" in text
    names = {name: None for name in servers_in(stale["hermes"])[1]}
    run("sync", "--prune", f"hermes:{write('same', {'mcp_servers': names})}", *operands("new"))
    assert read_all("new") == before
