"""The YAML reader against PyYAML's libyaml loader, on the public test suite."""

from support import SHARED, needs_shared
from yaml_peer import differences

KNOWN_DIFFERENCES = {
    "2XXW": "a `!!set` is read as the mapping it is written as; values have no set type",
}


@needs_shared
def test_verdicts_and_values_agree():
    suite = SHARED / "data/yaml-test-suite"
    texts = {
        str(p.parent.relative_to(suite)): p.read_bytes().decode() for p in suite.rglob("in.yaml")
    }
    assert len(texts) == 402
    assert set(differences(texts)) == set(KNOWN_DIFFERENCES)
