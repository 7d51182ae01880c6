"""Earlier names of what is in `network_data`, until their users have moved."""

from collections.abc import Sequence

from graphgram._utils.files import PathLike
from graphgram.io.network_data import NetworkData, read_networks
from graphgram.io.network_options import NetworkOptions

LabelledNetworks = NetworkData


def read_labelled_networks(
    graphs: Sequence[PathLike], labels: PathLike, column: str | None = None
) -> NetworkData:
    return read_networks(graphs, labels, NetworkOptions(label=column))
