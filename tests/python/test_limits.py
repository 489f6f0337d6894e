"""Each limit is named, and reached within 1 GiB."""

import resource

import pytest
from support import lint, run, write

SERVERS = "mcp_servers: {a: {command: a}}\n"
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(9))


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize(
    "make, words",
    [
        (lambda: SERVERS + "#" * (16 << 20), "16 MiB"),
        (lambda: SERVERS + "x: " + "[" * 100_000, "256 levels"),
        (
            lambda: SERVERS + f"x: &x {'[' * 200}{']' * 200}\ny: {'[' * 99}*x{']' * 99}",
            "256 levels",
        ),
        (lambda: SERVERS + LAUGHS, "1,000,000 nodes"),
        (lambda: SERVERS + f"x: &x {'a' * (1 << 20)}\ny: [{'*x,' * 100}]", "64 MiB"),
        (lambda: SERVERS + "x: 0x" + "f" * 100_000, "4,300 digits"),
    ],
)
def test_config_limits(make, words):
    (finding,) = lint(make(), preexec_fn=cap_memory, status=1)
    assert finding["rule"] == "limit" and words in finding["message"]


def test_an_endless_dump_is_refused():
    assert "256 MiB" in run("normalize", "/dev/zero", preexec_fn=cap_memory, status=1).stderr


def test_a_dotenv_cannot_double_itself_without_end():
    write("big.env", "A=xx\n" + "A=${A}${A}\n" * 60)
    result = run("--env-file", "big.env", write("config.yaml", SERVERS), preexec_fn=cap_memory)
    assert result.returncode == 2 and "16 MiB" in result.stderr
