"""What the papers claim, and the rule for each claim. The functions apply those rules."""

from functools import partial

from graphgram.papers.verdicts import oneto, shivanna
from graphgram.papers.verdicts.claim import Claim, Finding

_RISES = "For each pair: some step rises, and none falls."
_FASTER = (
    "For each kernel with which the paper gains, at the least ε that gives Δ < 1, two tests: a "
    "speed-up above 1, and one of at least half the paper's."
)
_UNSEEN = "Not available"  # We have the SPORE paper's supplement, and not its tables.
_FALLS = "The error falls by at least half as large a share as the expression does."

ONETO: list[Claim[oneto.Selection]] = [
    Claim(
        "cosine",
        "The cosine between π and the 10CV error is near 1",
        "0.987 to 0.999",
        "For each pair that the paper has: within 0.02 of its value.",
        "table1",
        oneto.cosines,
    ),
    Claim(
        "correlation",
        "π is strongly correlated with the 10CV error",
        "Only those cosines",
        "For each pair: Pearson's coefficient is at least 0.7.",
        "table1",
        oneto.correlated,
    ),
    Claim(
        "quarter",
        "Under 25% of the configurations reaches Δ < 1",
        "For every pair",
        "For each pair: the shortest shortlist with Δ < 1 is under 25% of the grid.",
        "shortlists",
        oneto.quarter,
    ),
    Claim(
        "alone",
        "Δ is at times small even at ε = 0, above all for η-RW",
        "0.0 to 3.5 for η-RW",
        "For each data set: η-RW has Δ < 1 at ε = 0.",
        "table2",
        oneto.alone,
    ),
    Claim(
        "more_data",
        "π is a better guide on the large sets NCI1 and NCI109",
        "Δ = 0 generally takes a small share there",
        "For each kernel: the mean share of the grid that reaches Δ = 0 is less on those two.",
        "table2",
        oneto.more_data,
    ),
    Claim(
        "rcr_eta",
        "RCR rises with η for WL, ODD_ST and NSPDK",
        "Figures 3 and 4",
        _RISES,
        "trends",
        partial(oneto.rises, parameter="η", kernels=["wl", "odd_st", "nspdk"]),
    ),
    Claim(
        "rcr_walks",
        "For η-RW it rises a little up to η = 3, then levels off",
        "Figures 3 and 4",
        "For each data set, two tests: it rises by at most 0.1, and the first two steps make at "
        "least 80% of that.",
        "trends",
        oneto.levels_off,
    ),
    Claim(
        "rcr_d",
        "RCR grows linearly in NSPDK's d",
        "Figures 5 and 6",
        "For each data set, two tests: it rises and never falls, and a line has an R² of at least "
        "0.98.",
        "trends",
        oneto.linear,
    ),
    Claim(
        "rcr_omega",
        "RCR grows in ODD_ST's ω",
        "Figures 7 and 8",
        _RISES,
        "trends",
        partial(oneto.rises, parameter="ω", kernels=["odd_st"]),
    ),
    Claim(
        "poorest",
        "η-RW is the poorest kernel on every data set",
        "Stated, with no values",
        "For each data set: its best accuracy is below those of the other three.",
        "table1",
        oneto.poorest,
    ),
    *(
        Claim(
            f"faster_cv{folds}_{solver}",
            f"Preselection is faster than {folds}CV on AIDS, here with {name}",
            f"{times} times, at Δ < 1",
            _FASTER,
            table,
            partial(oneto.faster, folds=folds, solver=solver),
        )
        for folds, times, table in [(10, "1.0 to 9.9", "table3"), (5, "0.9 to 4.6", "table4")]
        for solver, name in [("path", "our solver"), ("svc", "scikit-learn's SVC")]
    ),
    Claim(
        "times",
        "The time of 10CV on AIDS",
        "430,629 s",
        "None: times of other software and hardware cannot be checked.",
        "table3",
        oneto.times,
    ),
    Claim(
        "bounds",
        "The bounds of Corollaries 7 and 10 fall below 1",
        "No values",
        "For each kernel and data set, two tests: a global bound below 1, and a local one.",
        "bounds",
        oneto.bounds,
    ),
    Claim(
        "controls",
        "π is a better guide than simpler scores",
        "No comparison",
        "For each loss, at ε = 0, 0.01, 0.05 and 0.1: π's mean Δ over the pairs is over 0.05 "
        "below those of random choice, training error and alignment.",
        "controls",
        oneto.controls,
    ),
]

SHIVANNA: list[Claim[shivanna.Transduction]] = [
    Claim(
        "rate",
        "IIP nears the optimum at the rate 1/√T (Theorems 5 and 6)",
        "An exponent of −0.5 or less",
        "For each graph: the fitted exponent is −0.5 or less.",
        "transduction_iip",
        shivanna.rate,
    ),
    Claim(
        "as_printed",
        "Algorithms 1 and 2 run as printed",
        "Pseudocode",
        "None: every run uses the corrected algorithms.",
        "",
        lambda _: Finding(
            "No run tests this. By reading, they do not: Algorithm 1 reads values before it sets "
            "them, and Algorithm 2's step is far wider than the feasible set."
        ),
    ),
    Claim(
        "predicts",
        "Minimising SPORE's objective gives a kernel that predicts",
        "Assumed",
        "For each data set: the optimum determines over half of the predictions.",
        "transduction",
        shivanna.predicts,
    ),
    Claim(
        "baselines",
        "SPORE beats the baselines, with its steps, C and β tuned as they are",
        _UNSEEN,
        "For each baseline: a mean lead over the data sets of over two standard errors.",
        "transduction",
        shivanna.beats_baselines,
    ),
    Claim(
        "several_graphs",
        "MKL-SPORE gains from several graphs",
        _UNSEEN,
        "For each other way to use the graphs: a higher mean accuracy over the data sets.",
        "multigraph",
        shivanna.several_graphs,
    ),
    Claim(
        "theorem1",
        "Theorem 1 bounds the error",
        "A proof",
        "For each graph, two tests: the bound is at least the error, and it is below 1.",
        "transduction_theorems",
        shivanna.theorem1,
    ),
    Claim(
        "theorem4",
        "Theorem 4: SPORE's error is O(√((√(nϑ) + log(1/δ)) / m))",
        "A proof",
        _FALLS,
        "transduction_theorems",
        shivanna.theorem4,
    ),
    Claim(
        "theorem8",
        "Theorem 8: the same for several graphs",
        "A proof",
        _FALLS,
        "",
        shivanna.theorem8,
    ),
    Claim(
        "parameters",
        "Theorem 4's C and β are a good choice",
        _UNSEEN,
        "Two tests of their mean accuracy: within 2 points of the better alternative, and no less "
        "than it.",
        "transduction",
        shivanna.parameters,
    ),
    Claim(
        "product",
        "ϑ of any graph times ϑ of its complement is n",
        "Used in a proof",
        "Within 3% of n on every graph, as one exception refutes it.",
        "transduction_theorems",
        shivanna.product,
    ),
    Claim(
        "lemmas",
        "Lemmas 2 and 3 bound the kernel's largest eigenvalue and the SVM's value by ϑ",
        "Proofs",
        "None: no experiment measures these.",
        "",
        lambda _: Finding("No run measures them. The test suite checks both on random graphs."),
    ),
]
