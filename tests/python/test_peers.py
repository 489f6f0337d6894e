"""The readers and the glob matcher against the Python code whose behaviour they follow."""

import io
import random
import re
import struct
from fnmatch import fnmatchcase

from dotenv import dotenv_values
from support import ROOT, probe
from yaml_peer import differences, tagged


def random_text(rng, pieces, most):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def test_yaml_on_the_config_cases():
    paths = [*ROOT.glob("tests/cases/**/*.yaml"), *ROOT.glob("tests/golden/*/*.yaml")]
    assert len(paths) > 20
    assert differences({path: path.read_bytes().decode() for path in paths}) == {}


def test_yaml_on_random_scalars():
    rng = random.Random(2)
    pieces = [
        *"0011235789__..::+-eExb ",
        "0x",
        "0b",
        "e+",
        "60",
        "inf",
        "nan",
        "~",
        "on",
        "No",
        "=",
    ]
    dates = [
        "2024-02-29",
        "2023-02-29",
        "2024-1-2",
        "T",
        " ",
        "1:02:03",
        "24:00:00",
        ".5",
        "Z",
        "+1",
    ]
    texts = [random_text(rng, pieces, 6) for _ in range(20_000)]
    texts += [rng.choice(dates[:3]) + random_text(rng, dates[3:], 4) for _ in range(3000)]
    texts += [f"{struct.unpack('d', rng.randbytes(8))[0]:.17e}" for _ in range(3000)]
    texts += [f"{2.0**power:.17e}" for power in range(-1074, 1024)] + ["0x" + "f" * 200]
    assert differences({text: f"k: {text}" for text in texts}) == {}


def test_yaml_on_random_merges_and_duplicates():
    rng = random.Random(3)
    entries = [
        "a: 1",
        "b: 2",
        "c: 3",
        "a: 4",
        "<<: *x",
        "<<: [*y, *x]",
        "<<: {d: 5}",
        "<<: 1",
        "=: 6",
    ]
    head = "x: &x {a: 7, c: 8}\ny: &y {<<: *x, b: 9, a: 0}\nz: "
    texts = [
        head + "{" + ", ".join(rng.choices(entries, k=rng.randrange(6))) + "}" for _ in range(2000)
    ]
    assert differences({text: text for text in texts}) == {}


def test_dotenv_on_random_files(monkeypatch):
    for name in "AB":
        monkeypatch.delenv(name, raising=False)
    rng = random.Random(4)
    pieces = [
        *"AB=== \t#'\"\n\né",
        "export ",
        "${A}",
        "${B:-d}",
        "${A:",
        "$B",
        "\\n",
        "\\'",
        '\\"',
        "\\\\",
    ]
    texts = [
        "".join(f"{rng.choice('AB')}={random_text(rng, pieces, 6)}\n" for _ in range(3))
        for _ in range(5000)
    ]
    compared = 0
    for text, ours in zip(texts, probe("dotenv", texts)):
        # A bare name sets nothing here; python-dotenv lets it blank an earlier line.
        if re.search(r"^\s*(export )?'?[AB]'?\s*(#|$)", text, re.MULTILINE):
            continue
        theirs = {k: v for k, v in dotenv_values(stream=io.StringIO(text)).items() if v is not None}
        assert ours == tagged(theirs), text
        compared += 1
    assert compared > 4000


def has_reversed_range_before_bang(pattern):
    """Python drops the range and then takes the `!` for a negation, as in `[z-a!x]`."""
    runs = (m[1] for m in re.finditer(r"\[(?=((?:[^!]-.)(?:.-.)*?)!)", pattern, re.DOTALL))
    return any(all(run[i] > run[i + 2] for i in range(0, len(run), 3)) for run in runs)


def test_globs_on_random_patterns():
    rng = random.Random(5)
    letters = [*"abz-!^]\\[é😀\n"]
    pieces = [*letters, *"**?[[]]--", "[!", "a-z", "z-a"]
    pairs = [(random_text(rng, pieces, 7), random_text(rng, letters, 3)) for _ in range(150_000)]
    pairs += [(f"[{random_text(rng, pieces, 5)}]", rng.choice(letters)) for _ in range(50_000)]
    pairs += [(pattern, pattern) for pattern, _ in pairs[:1000]]
    pairs.append(("*a" * 40 + "b", "a" * 2000))
    answers = probe("glob", pairs)
    wrong = [
        (pattern, name)
        for (pattern, name), ours in zip(pairs, answers)
        if ours != (name == pattern or fnmatchcase(name, pattern))
    ]
    assert [pair for pair in wrong if not has_reversed_range_before_bang(pair[0])] == []
    assert sum(answers) > 10_000
    print(f"{len(pairs)} pairs, {sum(answers)} matches, {len(wrong)} of the known difference")
