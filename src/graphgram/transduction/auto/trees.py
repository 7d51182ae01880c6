"""Extra trees on the signals, for what a weighted sum cannot express."""

import numpy as np

MIN_LABELS = 200
SHARES = np.linspace(0, 0.95, 20)


class Trees:
    """A forest, and its `share` in a mixture with the `linear` probabilities.

    The share is the one with the least out-of-bag log loss, and 0 unless the gain is clear. A large
    network gets fewer trees and needs a clearer gain, as running them is then most of the work.
    """

    def __init__(
        self, table: np.ndarray, linear: np.ndarray, codes: np.ndarray, large: bool, seed: int
    ) -> None:
        self.share = 0.0
        if len(codes) < MIN_LABELS:
            return
        from sklearn.ensemble import ExtraTreesClassifier

        self.forest = ExtraTreesClassifier(
            40 if large else 100,
            min_samples_leaf=3,
            max_features=0.3,
            bootstrap=True,
            oob_score=True,
            random_state=seed,
        ).fit(np.hstack([linear, table]), codes)
        self.out_of_bag = self._all_classes(self.forest.oob_decision_function_, linear)
        ours, theirs = (p[np.arange(len(codes)), codes] for p in (linear, self.out_of_bag))
        losses = [-np.log((1 - share) * ours + share * theirs + 1e-12).sum() for share in SHARES]
        if losses[0] - min(losses) > max(2.0, 0.02 * large * len(codes)):
            self.share = float(SHARES[np.argmin(losses)])

    def mix(self, table: np.ndarray, linear: np.ndarray) -> np.ndarray:
        if not self.share:
            return linear
        votes = self._all_classes(self.forest.predict_proba(np.hstack([linear, table])), linear)
        return (1 - self.share) * linear + self.share * votes

    def mix_out_of_bag(self, linear: np.ndarray) -> np.ndarray:
        """For the rows that were fitted, each from the trees that did not see it."""
        return (1 - self.share) * linear + self.share * self.out_of_bag if self.share else linear

    def _all_classes(self, votes: np.ndarray, linear: np.ndarray) -> np.ndarray:
        """A class with one label is never hidden, so the trees leave its probability as it is."""
        result, known = linear.copy(), self.forest.classes_
        result[:, known] = votes * linear[:, known].sum(axis=1, keepdims=True)
        return result
