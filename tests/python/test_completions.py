"""Each shell is asked what it offers, and the program what it takes."""

import functools
import os
import re
import shlex
import shutil
import subprocess

import pytest
from support import ENVIRONMENT, ROOT, run, run_json, write

FOLDER = ROOT / "completions"
COMMANDS = re.findall(r"^  ([a-z]+)  ", run("--help").stdout, re.MULTILINE)
HELP = "".join(run(*command, "--help").stdout for command in [[], *zip(COMMANDS)])
OPTIONS = set(re.findall(r"^  (?:-(\w), )?(--[a-zA-Z-]+)( [A-Z])?", HELP, re.MULTILINE))
OPERANDS = {"diff": ["a", "b"], "validate": ["a", "b"], "rules": []}

BASH = """
source "$1"
read -ra COMP_WORDS <<<"$2"
[[ $2 == *" " ]] && COMP_WORDS+=("")
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
"_${COMP_WORDS[0]//-/_}"
printf '%s\\n' "${COMPREPLY[@]}"
"""

# zsh completes only in its line editor, so one is run on a terminal, with compadd listened to.
ZSHRC = """
fpath=($FOLDER $fpath)
autoload -U compinit && compinit -u -D
compadd() {
  local -a found
  if (( ! ${@[(I)-[OAD]]} )); then
    builtin compadd -O found "$@"
    print -rl -- $found >>$ZDOTDIR/found
  fi
  builtin compadd "$@"
}
finish() { zle complete-word; exit }
zle -N finish
bindkey '^I' finish
unsetopt autolist
PS1=READY
"""
ZSH = """
zmodload zsh/zpty
zpty editor zsh -d -i
zpty -r editor text '*READY*'
zpty -wn editor "$1"$'\\t'
while zpty -r editor text; do :; done
cat $ZDOTDIR/found
"""


def offers(shell, line):
    write("zsh/.zshrc", ZSHRC)
    write("zsh/found", "")
    script = FOLDER / line.split()[0]
    command = {
        "bash": ["bash", "-c", BASH, "-", f"{script}.bash", line],
        "zsh": ["zsh", "-fc", ZSH, "-", line],
        "fish": ["fish", "-Nc", f"source '{script}.fish'; complete -C {shlex.quote(line)}"],
    }[shell]
    home = os.path.abspath("zsh")
    env = {**ENVIRONMENT, "FOLDER": str(FOLDER), "HOME": home, "ZDOTDIR": home, "TERM": "xterm"}
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    return {line.split("\t")[0] for line in result.stdout.splitlines() if line}


@pytest.fixture(params=["bash", "zsh", "fish"])
def shell(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    return request.param


@functools.cache
def options_of(command):
    """Each spelling of an option that the command takes, with the values that it lists."""
    found = {}
    for letter, name, takes_value in OPTIONS:
        value = ["?"] if takes_value else []
        needed = ["--to", "hermes"] if command == "convert" else []
        said = run(
            *command.split(), *needed, name, *value, *OPERANDS.get(command, ["a"]), status=(0, 2)
        ).stderr
        listed = re.search(r"it takes: (.*)", said)
        if "unknown option" not in said:
            found[name] = set(listed[1].replace(",", "").split()) if listed else set()
            found.update({f"-{letter}": set()} if letter else {})
    return found


def test_commands_files_and_rules(shell):
    write("some file.yaml", "")
    assert len(COMMANDS) >= 9 and set(COMMANDS) <= offers(shell, "mcp-lint ")
    assert any(word.startswith("some") for word in offers(shell, "mcp-lint so"))
    assert offers(shell, "mcp-lint explain ") == {r["id"] for r in run_json("rules")["rules"]}


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_option_and_value(shell, command):
    start = f"mcp-lint {command}".strip()
    assert offers(shell, f"{start} -") == set(options_of(command))
    for name, values in options_of(command).items():
        if values:
            assert offers(shell, f"{start} {name} ") == values, name


def test_bash_completes_after_an_equals_sign():
    assert offers("bash", "mcp-lint --format = s") == {"sarif"}
