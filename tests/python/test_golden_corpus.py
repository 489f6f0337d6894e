"""The project's own corpus: its manifest, its golden results, and what must hold of them."""

import csv
import hashlib
import importlib.util
import json
import random
from collections import Counter
from pathlib import Path

import pytest
from schemas import is_valid_schema, parameters
from support import ROOT, assert_golden, run, run_json, write
from targets import LABELS, TARGETS, check_round_trips

CORPUS = ROOT / "corpus"
with open(CORPUS / "manifest.tsv") as table:
    MANIFEST = list(csv.DictReader(table, delimiter="\t"))
FILES = [row["file"] for row in MANIFEST]
TOOLS = {file: json.loads((CORPUS / file).read_text())["tools"] for file in FILES}

spec = importlib.util.spec_from_file_location("placeholders", CORPUS / "placeholders.py")
placeholders = importlib.util.module_from_spec(spec)
spec.loader.exec_module(placeholders)


def counted(items):
    return ", ".join(f"{count} {item}" for item, count in sorted(Counter(items).items())) or "none"


def normalized(target, folder=CORPUS):
    """Each file's new text, and the report's entries."""
    report = Path("report.json").resolve()
    options = ["--target", target, "--compact", "--report", report]
    lines = run("normalize", *options, *FILES, cwd=folder, status=0).stdout.splitlines()
    return dict(zip(FILES, lines, strict=True)), json.loads(report.read_text())["tools"]


def results_of(target, findings):
    """A line for each file: the tools refused, each tool's worst edit, and the output's hash."""
    texts, entries = normalized(target)
    for file in FILES:
        errors = [f for f in findings if f["file"] == file and f["severity"] == "error"]
        refused = {f["tool"] for f in errors if f.get("target") == target and "tool" in f}
        labels = [[edit["label"] for edit in e["edits"]] for e in entries if e["file"] == file]
        edited = counted(max(each, key=LABELS.index) for each in labels)
        digest = hashlib.sha256(texts[file].encode()).hexdigest()[:8]
        yield f"  {target}: {len(refused)} refused; edited {edited}; {digest}\n"


def test_the_manifest_describes_the_files():
    present = [*CORPUS.glob("servers/*"), *CORPUS.glob("generated/*")]
    assert sorted(str(path.relative_to(CORPUS)) for path in present) == FILES
    for row in MANIFEST:
        assert row["fingerprint"] == run_json("fingerprint", CORPUS / row["file"])["dump"]
        assert int(row["tools"]) == len(TOOLS[row["file"]])


def test_golden_results():
    findings = run_json("--target", "all", *FILES, cwd=CORPUS)["diagnostics"]
    by_target = [list(results_of(target, findings)) for target in ["basic", *TARGETS]]
    text = ""
    for file, *lines in zip(FILES, *by_target, strict=True):
        own = [f for f in findings if f["file"] == file and "target" not in f]
        rules = counted(f"{f['rule']} ({f['severity']})" for f in own)
        text += f"{file}\n  findings: {rules}\n{''.join(lines)}"
    assert_golden(ROOT / "tests/golden/corpus.txt", text)


@pytest.mark.parametrize("target", ["basic", *TARGETS])
def test_results_fit_are_settled_and_lose_no_parameter(target):
    texts, _ = normalized(target)
    for file, text in texts.items():
        write(file, text)
        for old, new in zip(TOOLS[file], json.loads(text)["tools"], strict=True):
            before, after = old["inputSchema"], new["inputSchema"]
            assert len(parameters(after)) >= len(parameters(before)), (file, old["name"])
            if target == "basic" and after != before:
                assert parameters(after) == parameters(before) and is_valid_schema(after)
    assert normalized(target, Path.cwd()) == (texts, [])
    if target != "basic":
        findings = run_json("--target", target, *FILES)["diagnostics"]
        assert not [f for f in findings if "tool" in f and f["severity"] == "error"]


@pytest.mark.parametrize("target", ["openai-strict", "gemini"])
def test_calls_to_the_generated_tools_come_back_valid(target):
    generated = [t for file in FILES if file.startswith("generated/") for t in TOOLS[file]]
    tools = [{**tool, "name": f"t{n}"} for n, tool in enumerate(generated)]
    called, _ = check_round_trips(tools, target, random.Random(7), draws=4)
    assert called >= 5


def test_64_bit_bounds_keep_their_spelling():
    texts, _ = normalized("basic")
    assert '"maximum":18446744073709551615,' in texts["generated/pydantic2.json"]
    assert '"minimum":-9223372036854776000,' in texts["generated/zod3.json"]


def test_placeholders_replace_prose_and_nothing_else():
    sentence = "one two three four five"

    def schema(short, long):
        names = f'"title":{{"title":"{short}"}},"enum":{{"description":"{short}"}}'
        kept = f'"enum":["{sentence}"],"description":"","maximum":1.50E+3,"default":"two words"'
        return f'{{"properties":{{{names}}},{kept},"examples":[{{"a":"{long}"}}]}}'

    replaced = placeholders.without_prose(placeholders.read(schema("Hi", sentence)))
    assert placeholders.compact(replaced) == schema("(2 characters)", "(23 characters)")
