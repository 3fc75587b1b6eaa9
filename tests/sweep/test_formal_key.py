"""`formal = true` in a manifest."""

import cacsym
from tests.claims.test_formal import TREE


def test_it_replaces_a_file_with_a_rule_that_is_not_covered(tmp_path, in_process):
    cacsym.save_network(TREE, tmp_path / "tree.json")
    manifest = tmp_path / "parameters.toml"
    manifest.write_text(text := "[[set]]\nname = 'a'\nnetwork = 'tree.json'\nbudget = 8\n")
    cacsym.build(manifest)
    manifest.write_text(f"{text}formal = true\n")
    [found] = cacsym.build(manifest, check=True)
    assert found.status == "stale"
    assert found.message == "the formal checker does not cover its rule purity"
    assert [cacsym.build(manifest)[0].status for _ in range(2)] == ["built", "up-to-date"]
