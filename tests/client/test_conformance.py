# build: sanitize
"""The official conformance tool's client scenarios, against a driver over the public API."""

import json
import re
import subprocess

import pytest
from support import BUILD, ENVIRONMENT, ROOT

NODE = ROOT / "build/node22/bin/node"
TOOL = ROOT / "build/node/node_modules/@modelcontextprotocol/conformance/dist/index.js"
DRIVER = BUILD / "tests/client/conformance_driver"

pytestmark = pytest.mark.skipif(
    not (NODE.exists() and TOOL.exists()), reason="Node 22 or the conformance tool is not installed"
)

NOT_IMPLEMENTED = {
    "auth/dpop",
    "auth/dpop-nonce",
    "auth/enterprise-managed-authorization",
    "auth/wif-jwt-bearer",
    "sep-2640-client-no-prefetch",
    "sep-2640-client-verify-digest",
    "sep-2640-client-verify-frontmatter",
    "sep-2640-client-verify-size",
}

# The tool would take any failure for the refusal that it wants, so the reason is checked here.
REFUSALS = {
    "auth/iss-normalized": "names another issuer",
    "auth/iss-supported-missing": "lacks the `iss`",
    "auth/iss-unexpected": "names another issuer",
    "auth/iss-wrong-issuer": "names another issuer",
    "auth/metadata-issuer-mismatch": "is that of the issuer",
    "auth/resource-mismatch": "describes another resource",
    "auth/scope-retry-limit": "asked for and not granted",
}


def run_tool(folder, *options):
    """Returns the folder of each scenario's results. A suite runs side by side in one process."""
    command = [NODE, "--require", ROOT / "tests/node/loopback.cjs", TOOL, "client", *options]
    command += ["--command", DRIVER, "--timeout", "120000", "-o", folder]
    run = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=300
    )
    results = {
        re.sub(r"-\d{4}-\d\d-\d\dT.*", "", str(path.parent.relative_to(folder))): path.parent
        for path in folder.rglob("checks.json")
    }
    assert results, run.stdout + run.stderr
    return {name: path for name, path in results.items() if name not in NOT_IMPLEMENTED}


def faults_of(name, folder):
    """A suite's summary overlooks how the client ended, which a single run does not."""
    checks = json.loads((folder / "checks.json").read_text())
    output, log = (folder / "stdout.txt").read_text(), (folder / "stderr.txt").read_text()
    faults = [
        f"{check['id']}: {check.get('errorMessage') or check['description']}"
        for check in checks
        if check["status"] in ("FAILURE", "WARNING")
    ]
    if not any(check["status"] == "SUCCESS" for check in checks):
        faults.append("nothing was checked")
    ended_well = output == ("stopped\n" if name in REFUSALS else "done\n")
    if (
        not ended_well
        or REFUSALS.get(name, "") not in log
        or re.search("Sanitizer|runtime err", log)
    ):
        faults.append(output + log)
    return faults


@pytest.mark.parametrize(
    ("options", "count"),
    [(["--suite", "all"], 40), (["--suite", "all", "--spec-version", "2026-07-28"], 33)],
    ids=["each at its default revision", "those of 2026-07-28 at that revision"],
)
def test_the_scenarios_pass(tmp_path, options, count):
    results = run_tool(tmp_path, *options)
    faults = {name: faults_of(name, folder) for name, folder in results.items()}
    assert not any(faults.values()), json.dumps({k: v for k, v in faults.items() if v}, indent=2)
    assert len(results) == count


def test_the_manual_names_those_that_are_left_out():
    manual = (ROOT / "docs/oauth.md").read_text()
    assert [name for name in NOT_IMPLEMENTED if f"`{name}`" not in manual] == []
