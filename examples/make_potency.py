"""Write potency.csv: made-up molecules, whose potency is computed by a rule and not measured."""

import csv
import random
from pathlib import Path

from rdkit import Chem
from rdkit.Chem import Crippen

# A molecule is a side chain, a ring, a linker and an end. The ring has its side chain at {}.
SIDES = ["", "C", "CC", "OC", "F", "Cl", "Br", "C#N", "C(F)(F)F", "O", "S(N)(=O)=O", "C(=O)O"]
RINGS = ["c1cc({})ccc1", "c1c({})cccc1", "c1cc({})ncc1", "c1nc({})ncc1", "s1c({})ccc1"]
RINGS += ["c1cc2cc({})ccc2cc1", "C1CC({})CCC1"]
LINKERS = ["C(=O)N", "NC(=O)", "CN", "O", "CC", "NC(=O)N"]
ENDS = ["c3ccccc3", "c3ccc(Cl)cc3", "c3cccnc3", "C3CCOCC3", "C3CCN(C)CC3", "C3CC3", "c3nccs3"]
EFFECTS = {"S([NH2])(=O)=O": 1.5, "c[Cl,Br]": 0.7, "C(=O)[OH]": -1.2}


def potency(molecule: Chem.Mol, rng: random.Random) -> float:
    groups = (v for k, v in EFFECTS.items() if molecule.HasSubstructMatch(Chem.MolFromSmarts(k)))
    return round(5 + 0.3 * Crippen.MolLogP(molecule) + sum(groups) + rng.gauss(0, 0.25), 2)


def main() -> None:
    rng, distinct = random.Random(0), {}
    while len(distinct) < 297:
        side, ring, linker, end = map(rng.choice, (SIDES, RINGS, LINKERS, ENDS))
        molecule = Chem.MolFromSmiles(ring.format(side).replace("()", "") + linker + end)
        distinct[Chem.MolToSmiles(molecule)] = molecule
    with Path(__file__).with_name("potency.csv").open("w", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["name", "smiles", "potency", "active"])
        for number, smiles in enumerate([*distinct, *rng.sample(list(distinct), 3)], 1):
            value = potency(distinct[smiles], rng)
            writer.writerow([f"GG-{number:03}", smiles, value, "yes" if value >= 6.3 else "no"])


if __name__ == "__main__":
    main()
