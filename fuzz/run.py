"""Builds and runs the fuzz harnesses. docs/fuzzing.md describes it."""

import argparse
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import builds
import engines
import reach
import seeding

WORK = seeding.ROOT / "build" / "fuzz"
DEFAULT_SECONDS = 60
BRIEF_SECONDS = 1
SHOWN_LOG_LINES = 60


def prepare(work: Path, harness: str, borrow: bool = True) -> Path:
    seeding.store(work / "corpus", seeding.seeds(harness, borrow))
    (work / "found").mkdir(exist_ok=True)
    (work / "dict").write_text(seeding.dictionary(harness))
    return work


def build(kind: str, harnesses: list[str]) -> dict[str, Path]:
    """The client's harnesses exist only where its libraries do."""
    folder = builds.build(kind, ["harnesses" if harnesses[1:] else f"fuzz_{harnesses[0]}"])
    programs = {name: folder / f"fuzz_{name}" for name in harnesses}
    for name in harnesses:
        if not programs[name].exists():
            print(f"{name:16} SKIPPED: the client is not built")
            del programs[name]
    return programs


def show(job: engines.Job, outcome: engines.Outcome) -> bool:
    """False after a finding, or a run that ended before its time."""
    passed = not outcome.findings and outcome.cpu_seconds >= job.seconds and outcome.executions > 0
    lines = [f"{job.harness:16} {outcome.executions:9} executions {outcome.cpu_seconds:5.0f} s"]
    if not passed:
        lines += (job.work / "log").read_text(errors="replace").splitlines()[-SHOWN_LOG_LINES:]
        lines += [
            f"{job.harness}: FAILED; to see it again: {job.program} {path}"
            for path in outcome.findings
        ] or [f"{job.harness}: FAILED to run"]
    print("\n".join(lines), flush=True)
    return passed


def fuzz(kind: str, harnesses: list[str], seconds: int, parallel: int) -> bool:
    brief = kind == "brief"
    work = WORK.with_name("brief") / "work" if brief else WORK
    programs = build(kind, harnesses)
    mutator = None
    if kind == "afl" and set(programs) & set(seeding.SCHEMA_HARNESSES):
        mutator = builds.build("mutator", ["schema_mutator"]) / "schema_mutator.so"
    if brief:
        shutil.rmtree(work, ignore_errors=True)

    def run(name: str) -> bool:
        job = engines.Job(name, programs[name], prepare(work / name, name, not brief), seconds)
        return show(
            job, engines.afl(job, mutator) if kind == "afl" else engines.libfuzzer(job, brief)
        )

    pool = ThreadPoolExecutor(parallel)
    try:
        return all(list(pool.map(run, programs)))
    finally:
        pool.shutdown(cancel_futures=True)


def coverage(harnesses: list[str]) -> None:
    builds.need("llvm-profdata", "llvm-cov")
    programs = build("coverage", harnesses)
    folder = WORK.with_name("coverage")
    shutil.rmtree(folder / "profiles", ignore_errors=True)
    for name, program in programs.items():
        reach.replay(program, prepare(WORK / name, name) / "corpus", folder / "profiles")
    reach.print_report(folder / "profiles", sorted(folder.glob("*/CMakeFiles/*.dir/src/**/*.o")))


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./dev fuzz",
        usage="%(prog)s [OPTION]... [HARNESS] [SECONDS]",
        description=f"Fuzzes one harness, or all, for SECONDS ({DEFAULT_SECONDS}) of CPU time.",
        epilog=f"harnesses: {' '.join(seeding.harnesses())}",
    )
    modes = parser.add_mutually_exclusive_group()
    for kind, meaning in (
        ("libfuzzer", "use libFuzzer in place of AFL++"),
        ("brief", "as CI does: libFuzzer, unoptimised, with a fixed seed, for a second each"),
        ("coverage", "fuzz nothing; measure the lines that the inputs found so far reach"),
    ):
        modes.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=meaning)
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="harnesses to run at once")
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()

    names = [word for word in options.words if not word.isdecimal()]
    times = [int(word) for word in options.words if word.isdecimal()]
    for name in set(names) - set(seeding.harnesses()):
        parser.error(f"no harness is named {name!r}; they are: {' '.join(seeding.harnesses())}")
    if len(times) > 1 or 0 in times or options.j < 1:
        parser.error("SECONDS is one whole number, and both it and -j are at least 1")
    if options.kind == "coverage":
        coverage(names or seeding.harnesses())
        return 0
    seconds = times[0] if times else BRIEF_SECONDS if options.kind == "brief" else DEFAULT_SECONDS
    return 0 if fuzz(options.kind or "afl", names or seeding.harnesses(), seconds, options.j) else 1


if __name__ == "__main__":
    try:
        raise SystemExit(main())
    except KeyboardInterrupt:
        raise SystemExit(130) from None
