"""The TOML reader against Python's tomllib, and what that cannot vouch for."""

import datetime
import random
import re

import pytest
from support import probe
from yaml_peer import ARRAY, OBJECT, TIMESTAMP, tagged

tomllib = pytest.importorskip("tomllib")

# What may be TOML 1.1, or a lone CR. Only a text that tomllib refuses is excused by it.
NEWER = re.compile(r"\\[ex]|(?<![:\d])\d\d:\d\d(?!:)|\r(?!\n)")
KEYS = ["a", "b", "c", '"a"', "'b'", '""', "1", "a-_", '"é"', '"a.b"', '"\\u0061"']
TEXT = [*"ab \t#=é😀'", '\\"', "\\\\", "\\n", "\\t", "\\u00e9", "\\U0001F600", "\\u0000"]
WORDS = [
    *["true", "false", "0", "-0", "+17", "1_000", "0xdead_BEEF", "0o17", "0b101", str(2**64)],
    *["1.5", "-0.0", "1e3", "6.02E+2_3", "1e999", "inf", "-inf", "+nan", "-nan"],
    *["1979-05-27", "07:32:00.1234567", "23:59:59", "2024-02-29T07:32:00"],
    *["1979-05-27t07:32:00z", "1979-05-27T00:32:00.5-07:30", "1979-05-27 07:32:00Z"],
]


def expected(value):
    if isinstance(value, dict):
        return [OBJECT, [expected(part) for item in value.items() for part in item]]
    if isinstance(value, list):
        return [ARRAY, [expected(item) for item in value]]
    return [TIMESTAMP, str(value)] if isinstance(value, datetime.time) else tagged(value)


def is_newer(text, error):
    """Where an inline table meets a line end, a comment or a last comma, tomllib stops."""
    place = re.search(r"line (\d+), column (\d+)", str(error))
    if place and "{" in text:
        line = text.replace("\r\n", "\n").split("\n")[int(place[1]) - 1]
        if line[int(place[2]) - 1 :][:1] in "}#":
            return True
    return bool(NEWER.search(text))


def assert_agreement(texts, least_valid, least_broken):
    valid = broken = 0
    for text, ours in zip(texts, probe("toml", texts)):
        try:
            assert ours == expected(tomllib.loads(text)), text
            valid += 1
        except tomllib.TOMLDecodeError as error:
            if isinstance(ours, dict):
                assert ours["message"] and ours["hint"] and ours["line"] > 0, text
                broken += 1
            else:
                assert is_newer(text, error), text
    print(f"{valid} read alike, {broken} refused by both, {len(texts) - valid - broken} newer")
    assert valid >= least_valid and broken >= least_broken


def some(rng, pieces, most):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def key(rng, names=KEYS):
    return rng.choice([".", ".", " . "]).join(rng.choices(names, k=rng.randint(1, 3)))


def value(rng, depth=0):
    kind = rng.randrange(8 if depth < 3 else 6)
    if kind < 2:
        return rng.choice(WORDS)
    if kind == 2:
        return f'"{some(rng, TEXT, 5)}"'
    if kind == 3:
        return "'" + some(rng, 'a \\"é#', 5) + "'"
    if kind == 4:
        return '"""' + some(rng, [*TEXT, '"', "\n", "\r\n", "\\\n  ", "\\ \n\n"], 6) + '"""'
    if kind == 5:
        return "'''" + some(rng, ["a", "'", "\\", "\n", "\r\n", '"'], 6) + "'''"
    items = [value(rng, depth + 1) for _ in range(rng.randrange(4))]
    if kind == 6:
        end = rng.choice(["", ",", ",\n"]) if items else ""
        return "[" + rng.choice([",", " , ", ", # c\n"]).join(items) + end + "]"
    return "{" + ", ".join(f"{key(rng)} = {item}" for item in items) + "}"


def document(rng):
    lines = [
        rng.choice([f"[{key(rng)}]", f"[[ {key(rng)} ]]", "", *[f"{key(rng)} = {value(rng)}"] * 4])
        + rng.choice(["", "", " # é"])
        for _ in range(rng.randint(0, 6))
    ]
    return rng.choice(["\n", "\r\n", "\n\t"]).join(lines)


def damaged(rng, text):
    at = rng.randint(0, len(text))
    return (
        text[:at] + some(rng, "\"'[]{}.,=#\\\n _0:-e\0\x7f\xa0", 2) + text[at + rng.randrange(3) :]
    )


def test_generated_documents():
    rng = random.Random(1)
    assert_agreement([document(rng) for _ in range(10_000)], 6000, 1000)


def test_damaged_documents():
    rng = random.Random(2)
    assert_agreement([damaged(rng, document(rng)) for _ in range(15_000)], 2000, 6000)


def test_which_line_may_add_to_which_table():
    rng = random.Random(3)
    forms = ["[%s]", "[%s]", "[[%s]]", "%s = 1", "%s = 1", "%s = {}", "%s = [{}]"]
    texts = [
        "\n".join(rng.choice(forms) % key(rng, "ab") for _ in range(rng.randint(2, 6)))
        for _ in range(20_000)
    ]
    assert_agreement(texts, 5000, 5000)


def test_unquoted_values():
    rng = random.Random(4)
    numbers = [*"00119__..eE+-f", "0x", "0o", "0b", "inf", "nan"]
    times = [*"T tZz.5", "07:32:00", "24:00:00", "23:59:60", "+01:00", "-23:59", "+24:00", "+00:60"]
    days = ["", "2024-02-29", "2023-02-29", "0000-01-01", "2024-1-02", "2024-13-01"]
    texts = [some(rng, numbers, 6) for _ in range(15_000)]
    texts += [rng.choice(days) + some(rng, times, 4) for _ in range(15_000)]
    assert_agreement([f"k = {text}" for text in texts], 1500, 10_000)


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("a = { # c\n b = 1,\n\n c.d = 2 # c\n ,\n}", "a = {b = 1, c.d = 2}"),
        (r'a = "\e\x41\xe9"', r'a = "\u001bAé"'),
        ("a = [07:32, 1979-05-27 07:32Z]", "a = [07:32:00, 1979-05-27 07:32:00Z]"),
        ("[a] # c\rb = '''\rx\ry'''\r", '[a]\nb = "x\\ny"'),
        ("\ufeffa = 1", "a = 1"),
    ],
)
def test_additions(newer, older):
    assert probe("toml", [newer]) == [expected(tomllib.loads(older))]


def test_spans():
    text = "# c\n[a.'b'] # c\nc.d = [ 0x1, {e = \"\\n\"} ] # c\n\n[[f]]\n"
    pair = 'c.d = [ 0x1, {e = "\\n"} ]'
    table = f"[a.'b'] # c\n{pair}"
    assert probe("toml-spans", [text])[0] == [
        *[text, "a", table, "'b'", table, "c", pair, "d", pair[6:]],
        *["0x1", '{e = "\\n"}', "e", '"\\n"', "f", "[[f]]", "[[f]]"],
    ]


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("hush = 1\nhush = 2", 2, 1, "duplicate key: it was already defined on line 1"),
        ("\n[a.hush]\n[a.hush]", 3, 4, "duplicate table: it was already defined on line 2"),
        ("hush = {}\n[hush.b]", 2, 2, "inline table"),
        ("[[hush]]\n[hush]", 2, 2, "array of tables"),
        ("[hush]\n[[hush]]", 2, 3, "no array of tables"),
        (r'a = "C:\Users\hush"', 1, 8, "Windows path"),
        (r'a = "C:\bin\hush"', 1, 12, "Windows path"),
        (r'a = "hush\"', 1, 10, "escapes the closing quote"),
        (r'a = "hush\d"', 1, 10, "no such escape"),
        (r'a = "\ud83d\ude00"', 1, 6, "no Unicode character"),
        ("a = “hush”", 1, 5, "curly quote"),
        ('a = "hush”\n', 1, 5, "curly quote"),
        ("hush\xa0= 1", 1, 5, "no-break space"),
        ("\u200bhush = 1", 1, 1, "invisible"),
        ("# hush\0", 1, 7, "control character"),
        ('{"hush": 1}', 1, 1, "JSON"),
        ('a = {"hush": 1}', 1, 12, "JSON"),
        ('a = "hush",', 1, 11, "JSON"),
        ("hush:\n  a: 1", 1, 5, "YAML"),
        ("---\nhush: 1", 1, 4, "YAML"),
        ("```toml\nhush = 1\n```", 1, 1, "code fence"),
        ("// hush", 1, 1, "comment"),
        ("a = hush", 1, 5, "no TOML value"),
        ("a = True", 1, 5, "boolean"),
        ("a = null", 1, 5, "no null"),
        ("a = 30s", 1, 5, "number"),
        ("a =\n", 1, 4, "missing"),
        ("a = 2023-02-29", 1, 5, "no such date"),
        ("a = ['hush',\n", 1, 5, "never closed"),
        ("a = ['hush' 'b']", 1, 13, "`,` or `]`"),
        ("a = {,}", 1, 6, "expected a key"),
        ("[a.hush hush]", 1, 9, "header"),
    ],
)
def test_errors_name_the_cause_and_quote_nothing(text, line, column, cause):
    (error,) = probe("toml", [text])
    assert (error["line"], error["column"]) == (line, column)
    assert cause in error["message"]
    assert error["hint"] and "hush" not in error["message"] + error["hint"]


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: "a = " + "[" * n + "]" * n,
        lambda n: "a = " + "{a = " * n + "1" + "}" * n,
        lambda n: "a." * n + "a = 1",
        lambda n: "[" + "a." * (n - 1) + "a]",
        lambda n: "[[" + "a." * (n - 2) + "a]]",
    ],
)
def test_depth_limit(nested):
    within, past, far_past = probe("toml-spans", [nested(255), nested(256), nested(100_000)])
    assert isinstance(within, list)
    assert "limit of 256" in past["message"] and "limit of 256" in far_past["message"]


def test_size_limits():
    many, long = probe("toml", ["a = [" + "''," * 1_000_000 + "]", "a = " + "1" * 5000])
    assert "limit of 1000000 values" in many["message"]
    assert "limit of 4300 digits" in long["message"]
