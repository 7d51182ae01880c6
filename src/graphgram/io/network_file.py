"""What every reader of a network returns, and the rules for weights and directions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.graphs.network import Network, simplify
from graphgram.io.columns import Role, choose
from graphgram.io.network_options import Account, NetworkOptions, some
from graphgram.io.values import is_gap, parse_number, parse_numbers
from graphgram.io.vertex_names import Names

MAX_VERTICES = 20_000_000
WEIGHT = Role("the edges' weights", "--weight", r"(edge ?)?weights?")


@dataclass(frozen=True)
class NetworkFile:
    """A network and what its file says of the vertices.

    `namings` are the ways in which the file tells vertices apart, such as by label and by id.
    `declared` is false for an edge list, which cannot name a vertex that has no edge.
    `doubt` is the error to give unless one of the first two vertices has a label.
    """

    where: str
    network: Network
    namings: list[Names]
    attributes: dict[str, list[str]] = field(default_factory=dict)
    declared: bool = True
    doubt: str = ""


@dataclass(frozen=True)
class Reading:
    """The reading of one file's edges. `exact` says that the weights' sizes will be used."""

    where: str
    options: NetworkOptions
    account: Account
    exact: bool = False

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.where}{f', line {line}' if line else ''}: {cause}")

    def note(self, text: str) -> None:
        self.account.notes.append(f"{self.where}: {text}")

    def weight_name(self, names: Sequence[str], default: str | None = None) -> str | None:
        """The column or attribute of weights, among those that the edges have beside their ends.

        `default` is the one that the file's format defines.
        """
        name = default
        if self.options.unweighted or not names:
            name = None
        elif self.options.weight is not None or any(map(WEIGHT.is_named, names)):
            name = choose(self.where, WEIGHT, names, self.options.weight)
        if name:
            self.account.weighted = True
            self.account.taken.append(f"{self.where}: weights from {name!r}")
        if others := [other for other in names if other != name]:
            self.account.unused.append(f"{self.where}: the edges' {some(others)} (see --weight)")
        return name

    def weights(self, cells: pd.Series, separator: str = "") -> np.ndarray:
        """Weights from numbers or text, indexed by line. A gap is 1."""
        values = cells.to_numpy() if cells.dtype.kind == "f" else self._numbers(cells, separator)
        if (negative := values < 0).any():
            raise self.error(
                "a negative weight. An edge says that two vertices are alike, so remove such "
                "edges, or give --unweighted.",
                cells.index[negative.argmax()],
            )
        if gaps := np.isnan(values).sum():
            self.note(f"edges without a weight, taken as 1: {gaps}")
        return np.nan_to_num(values, nan=1.0)

    def _numbers(self, cells: pd.Series, separator: str) -> np.ndarray:
        codes, texts = pd.factorize(cells)
        bare = [text.removesuffix("%").strip() for text in texts]
        scale = np.array([100.0 if text.endswith("%") else 1.0 for text in texts])
        for code, text in enumerate(bare):
            if not is_gap(texts[code]) and parse_number(text) is None:
                line = cells.index[np.argmax(codes == code)]
                raise self.error(f"the weight {texts[code][:60]!r} is not a number", line)
        try:
            known = parse_numbers(self.where, bare, separator)
        except InputError as error:
            if self.exact:
                raise
            self.account.unused.append(f"{error} The weights were not read.")
            return np.sign(np.array(list(map(parse_number, bare)), dtype=float))[codes]
        return (np.array([known.get(text, np.nan) for text in bare]) / scale)[codes]

    def network(
        self,
        n: int,
        ends: np.ndarray,
        weights: np.ndarray | None,
        directed: bool | np.ndarray | None,
    ) -> Network:
        """`ends` has a row an edge. `directed` is for all or for each, or None if not stated."""
        if n > (most := min(MAX_VERTICES, max(1_000_000, 10 * len(ends)))):
            raise self.error(f"{n:,} vertices are past the limit of {most:,} for its edges")
        each = directed if self.options.directed is None else self.options.directed
        directed = None if each is None else bool(np.any(each))
        if directed and not np.all(each):  # An edge among arcs is an arc each way.
            both = ~np.asarray(each, dtype=bool)
            ends = np.concatenate([ends, ends[both, ::-1]])
            weights = None if weights is None else np.concatenate([weights, weights[both]])
        try:
            return simplify(n, ends[:, 0], ends[:, 1], weights, directed=directed)
        except InputError as error:
            raise self.error(str(error)) from error
