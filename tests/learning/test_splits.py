"""What is held out together."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphgram import Graphs, InputError
from graphgram.graphs.targets import Targets
from graphgram.learning import hashed_splits, splits

RINGS = [f"C1{'C' * n}{atom}1" for n in range(2, 8) for atom in "CNO"]


def named(identities, **more):
    data = {"identity": np.array(list(map(str, identities)), dtype=object), **more}
    return replace(Graphs.from_edges([1] * len(identities), []), graph_data=data)


def molecules(smiles):
    chem = pytest.importorskip("rdkit.Chem")
    parsed = list(map(chem.MolFromSmiles, smiles))
    binaries = np.array([one.ToBinary() for one in parsed], dtype=object)
    return named(list(map(chem.MolToSmiles, parsed)), molecule=binaries)


def split_of(graphs, name=None, column=None):
    return splits.choose_split(graphs, Targets.of_numbers(np.arange(len(graphs))), name, column)


def test_scaffolds_are_rdkits():
    murcko = pytest.importorskip("rdkit.Chem.Scaffolds.MurckoScaffold")
    smiles = ["CCO", "Cn1cccc1", "O=C(Nc1ccccc1C)C1CC1=O", "C[C@H]1CC[C@@H](c2ccccc2)N1.Cl"]
    smiles += ["C[n+]1ccccc1/C=C/c1ccco1", "CS(=O)(=O)N1CCOCC1", "Cn1c(=O)c2c(ncn2C)n(C)c1=O"]
    expected = list(map(murcko.MurckoScaffoldSmilesFromSmiles, smiles))
    assert splits.scaffolds(molecules(smiles)).tolist() == expected


def test_a_scaffold_stays_in_one_fold_and_chains_count_as_one():
    split = split_of(molecules([side + r for r in RINGS for side in ("C", "OC")] + ["CC", "CCO"]))
    assert split.name == "scaffold" and set(split.folds) == set(range(5))
    assert (split.folds[::2] == split.folds[1::2]).all()
    assert (split.units[::2] == split.units[1::2]).all()


@pytest.mark.parametrize(
    "smiles, reason",
    [
        (["C" * n + ring for n in range(8) for ring in RINGS[:3]], "only 3 scaffolds"),
        (["C" * n for n in range(1, 28)] + RINGS, "60% of the molecules have no ring"),
    ],
)
def test_poor_scaffolds_give_random_folds_unless_the_user_insists(smiles, reason):
    default, insisted = split_of(molecules(smiles)), split_of(molecules(smiles), "scaffold")
    assert (default.name, insisted.name) == ("random", "scaffold")
    assert reason in default.notes[0] and reason in insisted.notes[0]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), min_size=10), st.randoms())
def test_duplicates_share_a_fold_in_any_order_of_the_rows(rows, random):
    def folds(rows):
        keys, y = zip(*rows, (98, True), (99, False), strict=True)
        found = splits.choose_split(named(keys), Targets.of_classes(y)).folds
        assert len(set(zip(keys, found, strict=True))) == len(set(keys))
        return dict(zip(keys, found, strict=True))

    assert folds(rows) == folds(random.sample(rows, len(rows)))


def test_random_folds_share_out_a_rare_class_and_follow_the_seed():
    graphs, y = named(range(200)), np.arange(200) < 10
    folds = [splits.choose_split(graphs, Targets.of_classes(y), seed=s).folds for s in (0, 1)]
    assert np.bincount(folds[0][y]).tolist() == [2] * 5
    assert np.bincount(folds[0]).tolist() == [40] * 5
    assert (folds[0] != folds[1]).mean() > 0.6


def test_a_column_of_train_and_test_holds_out_the_test_rows_and_their_duplicates():
    split = split_of(named("abcdea"), "set", ["Train", "train ", "valid", "", "TEST", "test"])
    assert split.folds.tolist() == [0, -1, -1, -1, 0, 0]
    assert [note[:14] for note in split.notes] == [
        "1 row with no ",
        "1 row marked f",
        "Moved 1 row to",
    ]


@pytest.mark.parametrize("count, folds", [(3, 3), (20, 5)])
def test_other_values_are_groups(count, folds):
    column = [f"lab {n % count}" for n in range(60)]
    split = split_of(named(range(60)), "lab", column)
    assert len(set(split.folds)) == folds
    assert len(set(zip(column, split.folds, strict=True))) == count


@pytest.mark.parametrize(
    "identities, name, column, message",
    [
        ("abc", "set", ["train", "test", "tset"], "also 'tset'"),
        ("abc", "set", ["train"] * 3, "both train and test"),
        ("abc", "set", ["x", "x", ""], "two values"),
        ("aa", "set", ["train", "test"], "duplicates join"),
        ("aaa", None, None, "are duplicates"),
        ("abc", "scaffold", None, "only molecules"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(identities, name, column, message):
    with pytest.raises(InputError, match=message):
        split_of(named(identities), name, column)


def test_a_hash_holds_out_a_bounded_number_of_rows_and_no_huge_group(monkeypatch):
    monkeypatch.setattr(hashed_splits, "MAX_HELD_OUT", 1000)
    keys = ["huge"] * 3000 + [f"{n // 2}" for n in range(7000)]
    for seed in range(20):
        rule, _ = hashed_splits.HashRule.learn(named(keys[::10]), len(keys), None, seed)
        folds = rule.folds(np.array(keys, dtype=object))
        assert (folds[:3000] == -1).all() and 550 < (folds >= 0).sum() < 850
        assert (folds[::2] == folds[1::2]).all() and set(folds) == set(range(-1, 5))


def test_a_column_holds_out_whole_groups_up_to_the_bound(monkeypatch):
    monkeypatch.setattr(hashed_splits, "MAX_HELD_OUT", 50)
    column = [f"lab {n // 15}" for n in range(300)]
    split = splits.by_column("lab", column, Targets.of_numbers(range(300)))
    folds = hashed_splits.thinned(split, 0).folds.reshape(20, 15)
    assert (folds >= 0).sum() == 45 and not np.ptp(folds, axis=1).any()
