"""What becomes of a file that mcp-lint writes: it keeps all that it had, or stays as it was."""

import json
import os
import resource
import shutil
import signal
import stat
import struct
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import ENVIRONMENT, PROGRAM, run, write

TYPO = "mcp_servers:\n  demo:\n    comand: demo-mcp\n"
SCHEMA = {"type": "object", "properties": {"x": {"anyOf": [{"type": "string"}, {"type": "null"}]}}}
DUMP = json.dumps({"tools": [{"name": "a.b", "inputSchema": SCHEMA}]})
# Its report is more than a pipe holds.
LONG_DUMP = json.dumps({"tools": [{"name": f"a.{n}", "inputSchema": SCHEMA} for n in range(1000)]})
STRICT = ["normalize", "--target", "openai-strict"]

# A file, what it holds at first, and a command that replaces it.
WRITERS = {
    "fix": ("config.yaml", TYPO, ["--fix", "config.yaml"]),
    "in-place": ("d.json", DUMP, [*STRICT, "-i", "d.json"]),
    "output": ("d.json", "old", [*STRICT, "-o", "d.json", "-"]),
    "report": ("r.json", "old", [*STRICT, "--report", "r.json", "-"]),
    "emit": ("dump-000001.json", "old", ["fuzz", "--count", "1", "--emit", "."]),
}
ACCESS_ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
NO_ID = 2**32 - 1
# user::rw- user:1234:rw- group::--- mask::rw- other::---
ENTRIES = [(1, 6, NO_ID), (2, 6, 1234), (4, 0, NO_ID), (16, 6, NO_ID), (32, 0, NO_ID)]
ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in ENTRIES)

IS_ROOT = os.geteuid() == 0
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if IS_ROOT else []
needs_root = pytest.mark.skipif(not IS_ROOT, reason="only root can give a file away")


@pytest.fixture(params=WRITERS)
def writer(request):
    name, content, args = WRITERS[request.param]
    return write(name, content), args


@contextmanager
def started_under(wrapper, *args, **options):
    """`wrapper` is a command that runs the rest of its arguments."""
    env = ENVIRONMENT
    if wrapper:
        if not shutil.which(wrapper[0]) or subprocess.run([*wrapper, "true"]).returncode:
            pytest.skip(f"{wrapper[0]} does not work here")
        # LeakSanitizer cannot work under a tracer.
        env = {**env, "ASAN_OPTIONS": "exitcode=99:detect_leaks=0"}
    with subprocess.Popen(
        [*wrapper, PROGRAM, *args], env=env, stderr=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def started(*args, **options):
    return started_under([], *args, **options)


def run_under(wrapper, args, status):
    with started_under(wrapper, *args, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        said = process.communicate(DUMP, timeout=120)[1]
    assert process.returncode == status, said
    return said


def injecting(*faults):
    return ["strace", "-o", "/dev/null", *(f"--inject={fault}" for fault in faults)]


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        pytest.skip(f"this file system takes no {name}: {error}")


def attributes(path):
    info = path.stat()
    extended = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return info.st_uid, info.st_gid, info.st_mode, info.st_nlink, extended


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@contextmanager
def only_content_changes(path):
    before = contents(), attributes(path)
    yield
    assert contents().keys() == before[0].keys() and path.read_bytes() != before[0][str(path)]
    assert attributes(path) == before[1]


@contextmanager
def nothing_changes():
    before = contents()
    yield
    assert contents() == before


def test_acl_and_extended_attributes_are_kept(writer):
    path, args = writer
    set_attribute(path, "user.origin", b"\0\xff")
    set_attribute(path, "user.empty", b"")
    set_attribute(path, ACCESS_ACL, ACL)
    inode = path.stat().st_ino
    with only_content_changes(path):
        run(*args, stdin=DUMP, status=0)
    assert path.stat().st_ino != inode, "it was not replaced in one step"


def test_a_default_acl_goes_to_new_files_only(writer):
    path, args = writer
    set_attribute(".", DEFAULT_ACL, ACL)
    with only_content_changes(path):
        run(*args, stdin=DUMP, status=0)
    run("normalize", "-o", "new.json", "-", stdin=DUMP, status=0)
    assert attributes(Path("new.json")) == attributes(write("plain.json", ""))


def test_a_new_file_has_the_mode_that_the_umask_gives():
    run("normalize", "-o", "new.json", "-", stdin=DUMP, status=0, umask=0o027)
    assert stat.S_IMODE(os.stat("new.json").st_mode) == 0o640


@needs_root
@pytest.mark.parametrize("wrapper", [[], UNPRIVILEGED], ids=["root", "another user"])
def test_owner_and_group_are_kept(writer, wrapper):
    path, args = writer
    os.chown(path, 1234, 5678)
    path.chmod(0o666)
    with only_content_changes(path):
        run_under(wrapper, args, 0)


def test_hard_links_stay_one_file(writer):
    path, args = writer
    os.link(path, "other")
    with only_content_changes(path):
        run(*args, stdin=DUMP, status=0)
    assert path.samefile("other")


def test_a_linked_file_that_shrinks_keeps_no_tail():
    os.link(write("out.json", "x" * 5000), "other")
    run("normalize", "-o", "out.json", "-", stdin=DUMP, status=0)
    assert json.loads(Path("other").read_text())["tools"]


def test_symbolic_links_are_followed_even_to_a_file_that_is_not_there_yet():
    os.makedirs("a/b")
    os.symlink("a/second", "first")
    os.symlink("b/out.json", "a/second")
    run("normalize", "-o", "first", "-", stdin=DUMP, status=0)
    assert os.path.islink("first") and os.path.islink("a/second")
    assert json.loads(Path("a/b/out.json").read_text())["tools"]
    os.symlink("loop", "loop")
    assert (
        "symbolic link" in run("normalize", "-o", "loop", "-", stdin=DUMP, status=2).stderr.lower()
    )


def test_a_read_only_file_is_refused(writer):
    path, args = writer
    path.chmod(0o444)
    with nothing_changes():
        assert f"{path}: Permission denied" in run_under(UNPRIVILEGED, args, 2)


def test_a_writable_file_in_a_read_only_directory_is_written(writer):
    path, args = writer
    Path().chmod(0o555)
    with only_content_changes(path):
        run_under(UNPRIVILEGED, args, 0)


@pytest.mark.parametrize(
    "fault", ["renameat2:error=EINVAL", "renameat2,?rename,?renameat:error=EBUSY"]
)
def test_a_file_that_cannot_be_swapped_is_still_written(writer, fault):
    path, args = writer
    with only_content_changes(path):
        run_under(injecting(fault + ":when=1"), args, 0)


@pytest.mark.parametrize("links", [1, 2])
def test_a_full_disk_changes_nothing(writer, links):
    path, args = writer
    if links > 1:
        os.link(path, "other")
    with nothing_changes():
        said = run_under(injecting("fsync:error=ENOSPC:when=1"), args, 2)
    assert f"{path}: No space left" in said


@pytest.mark.parametrize("links", [1, 2])
def test_a_limit_on_file_size_changes_nothing(writer, links):
    path, args = writer
    if links > 1:
        os.link(path, "other")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30))

    with nothing_changes():
        assert "File too large" in run(*args, stdin=DUMP, status=2, preexec_fn=limit).stderr


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "PIPE", "XFSZ"])
def test_a_signal_leaves_no_temporary_file(name):
    number = signal.Signals["SIG" + name]

    def prepare():
        signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    os.mkfifo("pipe")
    args = [*STRICT, "--report", "r.json", "-i", write("a.json", DUMP), write("b.json", DUMP)]
    with (
        nothing_changes(),
        started(*args, "pipe", preexec_fn=prepare) as process,
        open("pipe", "w"),
    ):
        assert len(list(Path().glob(".mcp-lint-*"))) == 2
        process.send_signal(number)
        assert process.wait(60) == -number


def test_an_ignored_signal_stays_ignored():
    def prepare():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    os.mkfifo("pipe")
    args = [*STRICT, "--report", "r.json", "-i", write("a.json", DUMP), "pipe"]
    with started(*args, preexec_fn=prepare) as process:
        with open("pipe", "w") as pipe:
            process.send_signal(signal.SIGHUP)
            pipe.write('{"tools": []}')
        assert process.wait(60) == 0
    assert "a_b" in Path("a.json").read_text()


def edit_and_keep_size_and_time(path):
    info = path.stat()
    path.write_text(path.read_text().replace("a.", "c.", 1))
    os.utime(path, ns=(info.st_atime_ns, info.st_mtime_ns))


EDITS = {
    "same size and time": edit_and_keep_size_and_time,
    "saved by renaming": lambda path: write("saved", "mine").replace(path),
    "removed": Path.unlink,
    "made private": lambda path: path.chmod(0o600),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_of_one_staged_dump_stops_them_all(edit):
    os.mkfifo("pipe")
    dumps = write("a.json", DUMP), write("b.json", DUMP)
    with started(*STRICT, "--report", write("r.json", "old"), "-i", *dumps, "pipe") as process:
        with open("pipe", "w") as pipe:
            EDITS[edit](dumps[0])
            edited = {name: held for name, held in contents().items() if name[0] != "."}
            pipe.write('{"tools": []}')
        assert process.wait(60) == 2 and "a.json: it has changed" in process.stderr.read()
    assert contents() == edited


@pytest.mark.parametrize("links", [1, 2])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_at_the_last_moment_is_kept(edit, links):
    path = write("d.json", LONG_DUMP)
    if links > 1:
        os.link(path, "other")
    with started(*STRICT, "--report", "-", "-i", path, stdout=subprocess.PIPE) as process:
        # The report has begun, so all that is left is to put the dump in place.
        assert process.stdout.read(1) == "{"
        EDITS[edit](path)
        edited = {name: held for name, held in contents().items() if name[0] != "."}
        assert "d.json: it has changed" in process.communicate(timeout=60)[1]
        assert process.returncode == 2
    assert contents() == edited


@pytest.mark.parametrize("edit", EDITS)
def test_fix_keeps_an_edit_and_does_not_claim_to_have_fixed(edit):
    path = write("config.yaml", TYPO + "# a.b\n")
    # It stops itself once its temporary file is written.
    tracer = ["strace", "-o", "trace", "--trace=fsync", "--inject=fsync:signal=STOP"]
    with started_under(tracer, "--fix", path, start_new_session=True) as process:
        while "stopped by SIGSTOP" not in Path("trace").read_text():
            assert process.poll() is None
            time.sleep(0.01)
        EDITS[edit](path)
        edited = contents().get(str(path))
        os.killpg(process.pid, signal.SIGCONT)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 2 and "has changed" in said and "fixed" not in said
    assert contents().get(str(path)) == edited and not list(Path().glob(".mcp-lint-*"))


@pytest.mark.parametrize("report", ["missing/r.json", "folder", "/dev/full", ""])
@pytest.mark.parametrize("outputs", [["-i", "a.json", "b.json"], ["-o", "b.json", "a.json"]])
def test_no_dump_is_replaced_without_its_report(outputs, report):
    write("a.json", DUMP), write("b.json", DUMP), os.mkdir("folder")
    with nothing_changes():
        assert "cannot write" in run(*STRICT, "--report", report, *outputs, status=2).stderr


@pytest.mark.parametrize(
    "args", [["--report", "-", "-i"], ["--report", "r.json"], ["--report", "r.json", "-o", "-"], []]
)
def test_a_failed_write_to_standard_output_changes_nothing(args):
    write("d.json", LONG_DUMP), write("r.json", "old")
    with (
        nothing_changes(),
        open("/dev/full", "w") as full,
        started(*STRICT, *args, "d.json", stdout=full) as process,
    ):
        assert process.wait(60) == 2
        assert "cannot write the output: No space left" in process.stderr.read()


def test_the_report_is_not_replaced_unless_every_dump_can_be():
    write("r.json", "old"), write("a.json", DUMP), write("b.json", DUMP).chmod(0o444)
    with nothing_changes():
        run(*STRICT, "--report", "r.json", "-o", "missing/out.json", "a.json", status=2)
        run_under(UNPRIVILEGED, [*STRICT, "--report", "r.json", "-i", "a.json", "b.json"], 2)


def test_several_dumps_share_a_report_once_all_can_be_read():
    dumps = (
        write("a.json", DUMP),
        write("bad.json", "{"),
        write("b.json", DUMP.replace("a.b", "c.d")),
    )
    with nothing_changes():
        run(*STRICT, "--report", "r.json", "-i", *dumps, status=2)
    write("bad.json", "[]")
    run(*STRICT, "--report", "r.json", "-i", *dumps, status=0)
    assert contents().keys() == {"a.json", "bad.json", "b.json", "r.json"}
    assert "a_b" in dumps[0].read_text() and "c_d" in dumps[2].read_text()
    assert "c.d" in run("restore", "r.json", "c_d", '{"x": "y"}', status=0).stdout


@pytest.mark.parametrize(
    "line",
    [
        "--report ./new -o new d.json",
        "--report dangling -o new d.json",
        "--report here/new -o new d.json",
        "--report hard -o d.json -",
        "--report soft d.json",
        "--report hard -i d.json",
        "--report new -i d.json soft",
        "--report d.json - <d.json",
        "--report old d.json >>old",
        "--report /dev/stdout d.json",
        "--report /dev/stdout -o - d.json",
        "--report - -o - d.json",
    ],
)
def test_one_file_under_two_names_is_refused(line):
    write("old", "old")
    os.link(write("d.json", DUMP), "hard")
    for target, name in [("d.json", "soft"), ("new", "dangling"), (".", "here")]:
        os.symlink(target, name)
    with nothing_changes():
        result = shell(f"mcp-lint normalize {line}", 2)
    assert "--help" in result.stderr and result.stdout == ""


def shell(line, status):
    result = subprocess.run(
        ["bash", "-c", line],
        input=DUMP,
        text=True,
        capture_output=True,
        env=ENVIRONMENT,
        timeout=120,
    )
    assert result.returncode == status, result
    return result


def test_emit_does_not_replace_its_seed():
    os.symlink(write("dump-000001.json", DUMP), "seed.json")
    with nothing_changes():
        assert "seed.json" in run("fuzz", "--emit", ".", "seed.json", status=2).stderr


@pytest.mark.parametrize("output", ["/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log"])
def test_a_descriptor_is_written_to_and_its_file_not_replaced(output):
    log = write("log", "earlier\n")
    shell(f"mcp-lint normalize - -o {output}", 0)
    assert log.read_text().startswith('earlier\n{"tools"')


def test_pipes_and_devices_are_written_to():
    os.mkfifo("pipe")
    assert json.loads(shell("mcp-lint normalize - -o pipe <&0 & cat pipe; wait $!", 0).stdout)
    assert json.loads(shell("mcp-lint normalize - -o /dev/stdout", 0).stdout)
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)
    shell("mcp-lint normalize - -o /dev/null --report /dev/null", 0)
    assert '"restore"' in shell("mcp-lint normalize - --report /dev/stderr 2>&1", 0).stdout


@pytest.mark.parametrize("line", ["normalize -i <(cat)", "--dialect hermes --fix <(cat typo)"])
def test_a_pipe_cannot_be_rewritten(line):
    write("typo", TYPO)
    assert "not a regular file" in shell(f"mcp-lint {line}", 2).stderr
