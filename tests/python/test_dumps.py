"""normalize, tools and fingerprint, on dumps as people save them."""

import hashlib
import json
import os
from pathlib import Path

import pytest
from support import ROOT, run, run_json, write

BEFORE = {"properties": {"a": {"anyOf": [{"type": "string"}, {"type": "null"}]}}}
AFTER = {"properties": {"a": {"type": "string", "nullable": True}}, "type": "object"}
EXAMPLE = ROOT / "corpus/examples/tools.json"


def tools(schema, key="inputSchema"):
    return [{"name": name, key: schema} for name in ("one", "two")]


def response(page):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"tools": page, "nextCursor": None}})


ENVELOPES = {
    "object": lambda s: json.dumps({"version": 1.0, "tools": tools(s), "meta": None}),
    "indented": lambda s: json.dumps({"tools": tools(s)}, indent="\t").replace("\n", "\r\n"),
    "array": lambda s: json.dumps(tools(s), separators=(",", ":")),
    "tool-per-line": lambda s: "\n".join(map(json.dumps, tools(s))),
    "response": lambda s: response(tools(s)),
    "batch": lambda s: f'[{{"id": 0, "result": {{}}}}, {response(tools(s))}]',
    "pages": lambda s: (
        '{"result":{"capabilities":{"tools":{}}}}\n'
        + "\n".join(response([tool]) for tool in tools(s))
    ),
    "events": lambda s: f": hi\n\nevent: endpoint\ndata: /x\n\nid: 1\ndata: {response(tools(s))}\n",
    "http": lambda s: f"HTTP/1.1 200 OK\r\nA: b\r\n\r\n{response(tools(s))}",
    "by-server": lambda s: json.dumps({"srv": tools(s)}),
    "by-server-nested": lambda s: json.dumps([{"tools": {"srv": {"tools": tools(s)}}}]),
    "record": lambda s: json.dumps({"name": "n", "metadata": {"response": {"tools": tools(s)}}}),
    "named-servers": lambda s: json.dumps([{"name": "srv", "tools": tools(s)}]),
    "snake-case": lambda s: json.dumps(tools(s, "input_schema")),
    "openai": lambda s: json.dumps(
        [{"type": "function", "function": tool} for tool in tools(s, "parameters")]
    ),
    "openai-flat": lambda s: json.dumps(
        [{"type": "function", **t} for t in tools(s, "parameters")]
    ),
}


@pytest.mark.parametrize("name", ENVELOPES)
def test_each_envelope_comes_back_as_it_was_laid_out(name):
    before, after = ENVELOPES[name](BEFORE), ENVELOPES[name](AFTER)
    assert run("normalize", "-", stdin=before, status=0).stdout.rstrip() == after.rstrip()
    assert [tool["name"] for tool in run_json("tools", "-", stdin=before)["tools"]] == [
        "one",
        "two",
    ]
    compact = run("normalize", "--compact", "-", stdin=before).stdout
    assert '": ' not in compact
    plain = run_json("fingerprint", "-", stdin=json.dumps(tools(AFTER)))
    assert run_json("fingerprint", "-", stdin=compact) == plain


def test_spellings_and_unknown_fields_are_kept():
    schema = '{"maximum":18446744073709551615,"m":0.10}'
    text = '{"x":1E5,"tools":[{"name":"\\u00e9","inputSchema":' + schema + "}]}"
    expected = text.replace("0.10}", '0.10,"type":"object","properties":{}}')
    assert run("normalize", "--compact", "-", stdin=text).stdout == expected + "\n"


def test_a_missing_schema_becomes_an_empty_object():
    result = json.loads(run("normalize", "-", stdin='{"name":"a"}', status=0).stdout)
    assert result == {"name": "a", "inputSchema": {"type": "object", "properties": {}}}


@pytest.mark.parametrize(
    "bad",
    [
        "7",
        '{"name":"a\tb c\\d"}',
        '{"inputSchema":{}}',
        '{"name":"n","inputSchema":{"maximum":Infinity}}',
        '{"name":"n","inputSchema":' + '{"not":' * 300 + "{}" + "}" * 301,
    ],
    ids=["number", "raw-tab", "nameless", "infinity", "deep"],
)
@pytest.mark.parametrize("envelope", ['{"tools":[%s]}', "[%s]"])
def test_one_malformed_tool_never_costs_the_others(bad, envelope):
    def dump(schema):
        return envelope % f"{bad},{json.dumps(tools(schema))[1:-1]},{bad}"

    result = run("normalize", "-", stdin=dump(BEFORE), status=1)
    assert result.stdout == dump(AFTER) + "\n" and result.stderr.count("-:1:") == 2
    assert len(run_json("tools", "-", stdin=dump(BEFORE))["tools"]) == 2
    assert len(run_json("fingerprint", "-", stdin=dump(BEFORE))["tools"]) == 2


@pytest.mark.parametrize(
    "text, words",
    [
        ('{"name":"pkg","version":"1"}', "no tool"),
        ('{"id":1,"error":{"code":-1}}', "error response"),
        ('{"tools":[{"name":"a"}', "cut short"),
        ("", "no JSON"),
    ],
)
def test_what_is_not_a_dump_is_refused_and_left_alone(text, words):
    path = write("x.json", text)
    assert words in run("normalize", "-i", path, status=1).stderr
    assert path.read_text() == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_in_place_keeps_mode_encoding_and_links(encoding):
    path = write("real.json", json.dumps(tools(BEFORE)).encode(encoding))
    path.chmod(0o640)
    inode = path.stat().st_ino
    os.symlink(path, "link.json")
    assert run("normalize", "-i", "link.json", status=0).stdout == ""
    assert path.read_bytes() == json.dumps(tools(AFTER)).encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640 and path.stat().st_ino != inode
    assert Path("link.json").is_symlink() and sorted(os.listdir()) == ["link.json", "real.json"]
    inode = path.stat().st_ino
    run("normalize", "-i", path, status=0)
    assert path.stat().st_ino == inode


def test_output_check_only_and_report():
    path, out = write("in.json", tools(BEFORE)), write("out.json", "old")
    out.chmod(0o600)
    assert "`two`" in run("normalize", "--check", path, status=1).stderr
    run("normalize", "-o", out, "--report", "report.json", path, status=0)
    assert json.loads(out.read_text()) == tools(AFTER) and out.stat().st_mode & 0o777 == 0o600
    assert run("normalize", "--check", out, status=0).stdout == ""
    edit = json.loads(Path("report.json").read_text())["tools"][1]["edits"][0]
    assert (edit["pointer"], edit["label"]) == ("/inputSchema/properties/a", "narrower")
    only = run("normalize", "--only", "definitions,repair-objects", path).stdout
    assert json.loads(only) == tools({**BEFORE, "type": "object"})
    run("normalize", "-o", "no/such/out.json", path, status=2)
    run("normalize", "--report", path, path, status=2)


def test_max_loss_keeps_and_reports_a_tool_that_would_lose_more():
    dump = [*tools(BEFORE), {"name": "fine", "inputSchema": {"properties": {}}}]
    result = run("normalize", "--max-loss", "exact", write("in.json", dump), status=1)
    dump[2]["inputSchema"]["type"] = "object"
    assert json.loads(result.stdout) == dump and "/inputSchema/properties/a" in result.stderr


def test_tools_applies_a_configs_filter_and_trust():
    write("c.yaml", "mcp_servers: {my-db: {trust: ful, tools: {exclude: [delete_*, add_feild]}}}")
    args = ("tools", "--config", "c.yaml", "--server", "my-db", EXAMPLE)
    listed = run_json(*args, status=0)["tools"]
    assert [(t["registered_name"], t["read_only"], t["needs_approval"]) for t in listed] == [
        ("mcp__my_db__list_issues", True, False),
        ("mcp__my_db__add_field", False, True),
    ]
    assert "`add_feild` matches no tool; did you mean `add_field`?" in run(*args).stderr
    assert (
        "`my-db`" in run("tools", "--config", "c.yaml", "--server=mydb", EXAMPLE, status=2).stderr
    )


def test_tools_shows_repeats_collisions_and_long_names():
    hinted = [{"name": "r", "annotations": {"readOnlyHint": hint}} for hint in (True, False)]
    path = write("s.json", [*hinted, {"name": "a-b"}, {"name": "a_b"}, {"name": "x" * 80}])
    listed = run_json("tools", path)["tools"]
    assert [(t["registered_name"], t["read_only"]) for t in listed[:3]] == [
        ("mcp__s__r", False),
        (None, False),
        (None, False),
    ]
    warnings = run("tools", path).stderr
    assert all(words in warnings for words in ("more than once", "collides", "64 characters"))


def test_tools_picks_one_server_of_several():
    path = write("all.json", {"a": {"tools": tools({})}, "b": {"tools": tools({})[:1]}})
    assert len(run_json("tools", path)["tools"]) == 3
    assert [t["registered_name"] for t in run_json("tools", "--server=b", path)["tools"]] == [
        "mcp__b__one"
    ]
    assert list(run_json("fingerprint", path)["tools"]) == ["a/one", "b/one", "two"]


@pytest.mark.parametrize("name", ["params", "function", "data", "error"])
def test_a_server_may_have_any_name(name):
    for dump in (
        {name: {"tools": tools({})}, "b": [{"name": "x", "description": "d"}]},
        [{"name": name, "tools": tools({})}, {"tools": [{"name": "x"}], "name": "b"}],
    ):
        listed = run_json("tools", write("all.json", dump))["tools"]
        assert [tool["server"] for tool in listed] == [name, name, "b"]


def test_what_may_be_missing_is_said():
    pages = response([{"name": "a", "inputSchema": "{}"}]) + '\n{"id":2,"error":{"code":-1}}'
    said = run("normalize", "-", stdin=pages, status=0).stderr
    assert "-:2: warning: this is an error response" in said and "no parameters" in said


def test_fingerprints_are_sha256_of_the_canonical_form():
    def digest(value):
        text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return hashlib.sha256(text.encode()).hexdigest()

    dump = json.loads(EXAMPLE.read_text())["tools"]
    found = run_json("fingerprint", EXAMPLE)
    assert found["tools"] == {tool["name"]: digest(tool) for tool in dump}
    assert found["dump"] == digest(sorted(found["tools"].values()))
    assert run_json("fingerprint", "-", stdin=json.dumps(dump[::-1], sort_keys=True)) == found


def test_config_fingerprints_are_taken_after_interpolation():
    path = write("c.yaml", "mcp_servers: {a: {command: '${X}', args: [-y, demo]}, b: {tools: [x]}}")
    assert run_json("fingerprint", path, env={"X": "npx"}, status=1) == {
        "servers": {"a": "a28b45d2dbb44615"}
    }
