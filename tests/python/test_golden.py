"""Each file under tests/golden against the .out file beside it, and the model-labelled cases."""

import csv

import pytest
from support import ROOT, assert_golden, lint, run, run_json

INPUTS = sorted(p for p in (ROOT / "tests/golden").glob("*/*") if p.suffix != ".out")
HERMES = ROOT / "tests/cases/hermes"
with open(HERMES / "CASES.tsv") as table:
    CASES = list(csv.DictReader(table, delimiter="\t"))

# The rule, and the words of the advice that each case's right result asks for.
EXPECTED = {
    "args-json-string": ("wrong-type", "YAML list"),
    "server-is-url-string": ("server-entry", "`url:`"),
    "duplicate-mcp-servers": ("duplicate-key", "discards the servers"),
    "mcpservers-root": ("root-key", "`mcp_servers:`"),
    "env-integer": ("unquoted-value", "quotes"),
    "type-sse": ("unknown-key", "`transport: sse`"),
    "allowed-tools-key": ("unknown-key", "`tools.include`"),
    "header-trailing-space": ("hidden-whitespace", "trailing"),
    "literal-token": ("literal-secret", "${TRACKER_API_TOKEN}"),
    "include-empty": ("empty-include", "0.20.0"),
    "workdir-key": ("unknown-key", "`cwd`"),
    "bare-dollar-variable": ("variable-syntax", "${WEATHER_KEY}"),
    "trust-misspelt": ("wrong-value", "`full` or `untrusted`"),
    "url-and-command": ("command-or-url", "ignored"),
    "unquoted-glob": ("syntax", "quotes"),
    "server-indented-too-deep": ("misplaced-server", "one level too deep"),
}


@pytest.mark.parametrize("path", INPUTS, ids=lambda p: f"{p.parent.name}/{p.name}")
def test_golden_output(path):
    clean = path.name.startswith("clean-")
    result = run("--no-env", path.name, cwd=path.parent, status=0 if clean else 1)
    if clean:
        assert result.stdout == ""
    else:
        assert_golden(path.with_suffix(".out"), result.stdout)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["slug"])
def test_case_gives_its_right_result(case):
    clean = case["line"] == "0"
    found = run_json(HERMES / case["file"], status=0 if clean else 1)["diagnostics"]
    if clean:
        assert {d["rule"] for d in found} <= {"windows-shell", "home-path", "unpinned-package"}
        return
    (finding,) = found
    rule, advice = EXPECTED[case["slug"]]
    said = f"{finding['message']} {finding['hint']}"
    assert (finding["line"], finding["rule"]) == (int(case["line"]), rule)
    assert case["mention"] in said and advice in said and "Hermes" in said


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["slug"])
def test_a_file_saved_another_way_gives_the_same_findings(case):
    text = (HERMES / case["file"]).read_text(encoding="utf-8-sig")
    plain = lint(text)
    assert lint("\ufeff" + text.replace("\n", "\r\n")) == plain
    assert lint(text.replace("\n", "\r").rstrip()) == plain
    wide = lint(text.encode("utf-16"))
    assert wide[0]["rule"] == "encoding" and wide[1:] == plain
