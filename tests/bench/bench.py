"""Times whole mcp-lint processes beside a peer, in the same run, and prints the ratios."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SERVERS = Path(__file__).resolve().parents[3] / "shared" / "data" / "servers"
ROUNDS = 21

LOCAL_SERVER = """\
  local-{n}:
    command: npx
    args: ["-y", "@example/server-{n}@1.2.3", "--root", "/srv/data/{n}"]
    env:
      API_TOKEN: ${{TOKEN_{n}}}
      LOG_LEVEL: info
    timeout: 120
    tools:
      include: ["list_*", "get_*", search]
"""
REMOTE_SERVER = """\
  remote-{n}:
    url: https://mcp{n}.example.com/mcp
    headers:
      Authorization: Bearer ${{REMOTE_{n}}}
    trust: untrusted
    sampling:
      enabled: false
"""


def seconds(command: list[str], worst_status: int) -> float:
    start = time.perf_counter()
    status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    elapsed = time.perf_counter() - start
    if not 0 <= status <= worst_status:
        raise SystemExit(f"{' '.join(command)} exited with {status}")
    return elapsed


def report(title: str, our_time: float, peer: str, peer_time: float, target: float) -> bool:
    ratio = peer_time / our_time
    print(
        f"{title}: {our_time * 1000:.1f} ms; {peer}: {peer_time * 1000:.1f} ms;"
        f" {ratio:.1f} times as fast (target {target}: {'met' if ratio >= target else 'MISSED'})"
    )
    return ratio >= target


def compare(
    title: str, ours: list[str], peer: list[str], target: float, worst_status: int = 0
) -> bool:
    """Alternates the two, so that a slow spell of the machine weighs on both."""
    times = [(seconds(ours, worst_status), seconds(peer, 0)) for _ in range(ROUNDS + 1)][1:]
    our_time, peer_time = (statistics.median(column) for column in zip(*times))
    return report(title, our_time, peer[0], peer_time, target)


def compare_compiling(build: Path, dump: Path) -> bool:
    """Each side times only its compiling. Ajv takes so long that one run of it will do."""
    modules = build / "node" / "node_modules"
    if not (modules / "ajv").is_dir():
        print("SKIPPED compiling beside Ajv: it could not be installed")
        return True

    def reported(*command: object) -> float:
        env = {**os.environ, "NODE_PATH": str(modules)}
        return float(subprocess.check_output([*map(str, command), str(dump)], env=env).split()[0])

    ours = statistics.median(reported(build / "release/tests/compile_schemas") for _ in range(5))
    theirs = reported("node", Path(__file__).with_name("ajv_compile.cjs"))
    return report("compile every schema", ours, "Ajv", theirs, 10)


def write_config(path: Path) -> None:
    servers = "".join((LOCAL_SERVER + REMOTE_SERVER).format(n=n) for n in range(10))
    path.write_text(f"---\nmcp_servers:\n{servers}")


def write_dump(path: Path) -> None:
    """Joins the lists as text, so that every spelling stays as it was captured."""
    texts = (file.read_bytes() for file in sorted(SERVERS.glob("*.json")))
    lists = (text[text.index(b"[") + 1 : text.rindex(b"]")] for text in texts)
    path.write_bytes(b'{"tools":[' + b",".join(filter(None, lists)) + b"]}")


def main(program: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        config, dump = Path(folder, "config.yaml"), Path(folder, "tools.json")
        write_config(config)
        met = [compare("lint 20 servers", [program, str(config)], ["yamllint", str(config)], 30)]
        if not SERVERS.is_dir():
            print(f"SKIPPED the dump: {SERVERS} is not there")
            return 0 if all(met) else 1
        write_dump(dump)
        title = f"normalize --compact, {dump.stat().st_size / 1e6:.1f} MB"
        jq = ["jq", "-c", ".", str(dump)]
        met.append(compare(title, [program, "normalize", "--compact", str(dump)], jq, 4))
        for target in ("openai", "openai-strict"):
            lint = [program, "--target", target, str(dump)]
            met.append(compare(f"lint --target {target}", lint, jq, 1, worst_status=1))
        met.append(compare_compiling(Path(program).parents[2], dump))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
