"""The custom mutator, loaded and called as afl-fuzz does."""

import ctypes
import json

import jsonschema
import pytest
from support import BUILD

LIBRARY = BUILD / "fuzz" / "schema_mutator.so"
MOST = 2000

pytestmark = pytest.mark.skipif(not LIBRARY.exists(), reason="it is not built with sanitizers")


def lineage(seed, dump, count):
    """Each mutant is made from the one before."""
    library = ctypes.CDLL(str(LIBRARY))
    library.afl_custom_init.restype = ctypes.c_void_p
    library.afl_custom_fuzz.restype = ctypes.c_size_t
    state = ctypes.c_void_p(library.afl_custom_init(None, seed))
    out = ctypes.c_void_p()
    mutants = []
    for _ in range(count):
        lengths = map(ctypes.c_size_t, (len(dump), 0, MOST))
        size = library.afl_custom_fuzz(
            state, dump, next(lengths), ctypes.byref(out), None, *lengths
        )
        assert out.value and size <= MOST
        if size:
            mutants.append(dump := ctypes.string_at(out, size))
    library.afl_custom_deinit(state)
    return mutants


def is_valid(mutant):
    schema = json.loads(mutant)["tools"][0].get("inputSchema")
    checker = jsonschema.Draft7Validator(jsonschema.Draft7Validator.META_SCHEMA)
    return isinstance(schema, dict) and checker.is_valid(schema)


def test_every_mutant_is_a_dump_and_most_but_not_all_are_valid():
    mutants = [mutant for seed in range(30) for mutant in lineage(seed, b"not JSON", 6)]
    assert len(set(mutants)) > 150
    assert 0.6 < sum(map(is_valid, mutants)) / len(mutants) < 1


def test_a_mutant_keeps_what_was_not_chosen_and_follows_from_the_seed():
    dump = b'{"tools":[{"name":"a","inputSchema":{"type":"object"}}],"nextCursor":"kept"}'
    assert lineage(1, dump, 3) == lineage(1, dump, 3) != lineage(2, dump, 3)
    assert sum(b'"kept"' in lineage(seed, dump, 1)[0] for seed in range(20)) > 15
