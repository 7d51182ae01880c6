"""How much memory, in MB, and how many minutes the jobs of a user's model ask for."""

from typing import NamedTuple

PROCESS_MB = 1200  # the libraries, the compiler, and one batch of graphs
_KEPT_ROWS = 70_000  # about the most that are held out or calibrate
_SECONDS_A_GRAPH = 0.02  # to compare it with 3,000 others: several times what a drug takes

# Whether a fit is exact depends on the memory at hand. The job that decides it must therefore
# have as much as the largest exact fit needs, however little it uses itself.
DECIDING_MB = 5200


class Fit(NamedTuple):
    """What a data set's first job found out."""

    graphs: int
    targets: int
    landmarks: int | None = None  # None for an exact fit
    shards: int = 0
    digest: str = ""  # of the shards and the settings


UNKNOWN = Fit(4000, 1)


def _square_mb(side: int) -> float:
    return 8e-6 * side**2


def reading_mb(file_mb: float) -> float:
    """A file's targets are held whole, and the file may be compressed."""
    return DECIDING_MB + 20 * file_mb


def reading_minutes(file_mb: float) -> float:
    return 10 + file_mb / 10


def basis_mb(fit: Fit) -> float:
    return PROCESS_MB + 500 + 20 * _square_mb(fit.landmarks or 0)


def basis_minutes(fit: Fit) -> float:
    return 10 + 10 * ((fit.landmarks or 0) / 3000) ** 2 + fit.targets / 2


def _sums_mb(fit: Fit, rows: int, copies: int) -> float:
    """Copies of a square for all rows and one for each target's gaps, and the rows kept whole."""
    m = fit.landmarks or 0
    squares = copies * (1 + fit.targets) * _square_mb(m)
    return PROCESS_MB + squares + 2 * 4e-6 * m * min(rows, _KEPT_ROWS)


def shard_mb(fit: Fit) -> float:
    return _sums_mb(fit, fit.graphs // max(fit.shards - 1, 1), copies=4)


def shard_minutes(fit: Fit) -> float:
    return comparing_minutes(fit.graphs // max(fit.shards - 1, 1), fit.landmarks or 0)


def fit_mb(fit: Fit) -> float:
    if fit.landmarks is None:
        return PROCESS_MB + (10 + fit.targets) * _square_mb(fit.graphs)
    rows_mb = 1e-6 * fit.graphs * (300 + 40 * fit.targets)
    return _sums_mb(fit, fit.graphs, copies=4) + 8 * _square_mb(fit.landmarks) + rows_mb


def fit_minutes(fit: Fit) -> float:
    side = fit.landmarks or fit.graphs
    return comparing_minutes(side, side) + fit.targets * (1 + 2 * (side / 3000) ** 3)


def predicting_mb(model_mb: float) -> float:
    return PROCESS_MB + 800 + 4 * model_mb


def comparing_minutes(graphs: int, others: int, targets: int = 1) -> float:
    work = max(1, others / 3000) * (1 + targets * others / 30_000)
    return 10 + graphs * _SECONDS_A_GRAPH * work / 60
