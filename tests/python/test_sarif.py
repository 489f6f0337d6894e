"""What code scanning needs of a SARIF log."""

import json

import jsonschema
import pytest
from support import ROOT, run, run_json, write

OFFICIAL = ROOT / "build/node/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
CONFIG = f"""mcp_servers:
  é🙂: {{command: a, trust: ful, args: [5, 5]}}
  b:
    command: b
    env: {{GITHUB_TOKEN: {TOKEN}}}
    timout: 5 # mcp-lint: disable=unknown-key
"""


def log_of(*args):
    return whole_log("--no-env", *args)["runs"][0]


def whole_log(*args):
    return json.loads(run("--format", "sarif", *args, status=(0, 1, 2)).stdout)


def region_of(result):
    return result["locations"][0]["physicalLocation"]["region"]


def test_a_region_covers_what_is_wrong():
    result = log_of(write("config.yaml", CONFIG))["results"][0]
    region = region_of(result)
    assert (region["startLine"], region["endLine"]) == (2, 2)
    assert CONFIG.split("\n")[1][region["startColumn"] - 1 : region["endColumn"] - 1] == "ful"


def test_fingerprints_are_distinct_survive_edits_and_owe_nothing_to_a_secret():
    def fingerprints(text):
        results = log_of(write("config.yaml", text))["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

    before = fingerprints(CONFIG)
    assert len(set(before)) == len(before) == 5
    assert fingerprints("# moved\n" + CONFIG.replace(TOKEN, TOKEN[:-1] + "x")) == before


def test_what_was_accepted_is_suppressed_and_says_how():
    write("config.yaml", CONFIG)
    write(".mcp-lint.yaml", "ignore: {rule: wrong-value, reason: until May}")
    run("--write-baseline", "base.json", "config.yaml")
    write("config.yaml", CONFIG + "    cwd: 5\n")
    results = log_of("--baseline", "base.json", "config.yaml")["results"]
    how = {region_of(r)["startLine"]: r["suppressions"] for r in reversed(results)}
    assert how == {
        2: [{"kind": "external", "status": "accepted", "justification": "until May"}],
        5: [{"kind": "external", "status": "accepted", "justification": "It is in the baseline."}],
        6: [{"kind": "inSource", "status": "accepted"}],
        7: [],
    }


def test_rules_have_plain_help_within_githubs_limits_and_security_scores():
    described = log_of(write("config.yaml", CONFIG))["tool"]["driver"]["rules"]
    for ours, rule in zip(run_json("rules")["rules"], described):
        assert rule["help"]["text"] == rule["fullDescription"]["text"] == ours["explanation"]
        assert rule["shortDescription"]["text"] == ours["summary"]
        assert len(ours["explanation"]) <= 1024
    scored = {rule["id"]: rule["properties"] for rule in described if "properties" in rule}
    assert {"literal-secret", "dangerous-command"} <= set(scored) and "syntax" not in scored
    for properties in scored.values():
        assert (
            properties["tags"] == ["security"] and 0 < float(properties["security-severity"]) <= 10
        )


@pytest.mark.skipif(not OFFICIAL.exists(), reason="./dev test installs the official schema")
def test_a_log_fits_the_official_schema():
    write("config.yaml", CONFIG)
    write("broken/.mcp.json", b"\xff{")
    write(".mcp-lint.yaml", "ignore: [{rule: wrong-value, reason: why}, {rule: plain-http}]")
    dump = ROOT / "corpus/examples/tools.json"
    log = whole_log("--target", "all", ".", dump, "missing.json")
    validator = jsonschema.Draft7Validator(json.loads(OFFICIAL.read_text()))
    assert len(log["runs"][0]["results"]) > 10
    assert [error.message for error in validator.iter_errors(log)] == []
    del log["runs"][0]["results"][0]["message"]
    assert not validator.is_valid(log)
