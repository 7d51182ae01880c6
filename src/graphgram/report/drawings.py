"""Small SVG pictures of molecules and graphs, with each node's share of a prediction in colour."""

from html import escape
from typing import Any

import numpy as np

from graphgram.graphs import Graphs
from graphgram.graphs.molecules import rdkit

MAX_ATOMS = 200  # A larger molecule or graph is illegible at this size, and slow to lay out.
MAX_NODES = 100
WIDTH, HEIGHT = 260, 190

_RAISES, _LOWERS = np.array([0.90, 0.45, 0.10]), np.array([0.20, 0.56, 0.82])


def _colour(strength: float) -> tuple[float, ...]:
    """From blue at -1 through white to orange at 1."""
    full = _RAISES if strength > 0 else _LOWERS
    return tuple((1 + min(abs(strength), 1) * (full - 1)).tolist())


def _css(strength: float) -> str:
    return "#" + bytes(round(255 * part) for part in _colour(strength)).hex()


def _svg(parts: list[str], height: int = HEIGHT) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        f'font-family="sans-serif" font-size="10" text-anchor="middle">{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, text: str) -> str:
    shown = escape("".join(filter(str.isprintable, text)))
    return f'<text x="{x:.1f}" y="{y:.1f}">{shown}</text>'


def colour_bar(scale: float) -> str:
    """The key to drawings whose full colour stands for a share of `scale`."""
    steps = np.linspace(-1, 1, 21)
    boxes = [
        f'<rect x="{25 + 10 * i}" y="2" width="10.4" height="12" fill="{_css(step)}"/>'
        for i, step in enumerate(steps)
    ]
    ticks = [
        _text(130 + 100 * end, 27, f"{end * scale:+.2g}" if end else "0") for end in (-1, 0, 1)
    ]
    return _svg(boxes + ticks, 32)


def _molecule(binary: bytes, strengths: np.ndarray | None) -> str:
    from rdkit.Chem.Draw import rdMolDraw2D

    chem = rdkit().Chem
    molecule = chem.Mol(binary)
    molecule.UpdatePropertyCache(strict=False)
    molecule = chem.RemoveHs(molecule, sanitize=False)
    molecule.RemoveAllConformers()  # A file's coordinates may be in 3D, or all zero.
    canvas: Any = rdMolDraw2D.MolDraw2DSVG(WIDTH, HEIGHT)
    canvas.drawOptions().fixedBondLength = 26
    canvas.drawOptions().useAvalonAtomPalette()  # It has no yellow or cyan, which fade on white.
    highlights: dict[str, Any] = {}
    if strengths is not None:
        canvas.drawOptions().useBWAtomPalette()
        canvas.drawOptions().atomHighlightsAreCircles = True
        heavy = [atom.GetIdx() for atom in molecule.GetAtoms() if atom.GetAtomicNum() != 1]
        highlights = {
            "highlightAtoms": heavy,
            "highlightBonds": [],
            "highlightAtomColors": dict(zip(heavy, map(_colour, strengths), strict=False)),
            "highlightAtomRadii": dict.fromkeys(heavy, 0.55),
        }
    try:
        molecule = rdMolDraw2D.PrepareMolForDrawing(molecule)
    except (ValueError, RuntimeError):  # An invalid ring has no Kekulé form.
        molecule = rdMolDraw2D.PrepareMolForDrawing(molecule, kekulize=False)
    canvas.drawOptions().prepareMolsBeforeDrawing = False
    canvas.DrawMolecule(molecule, **highlights)
    canvas.FinishDrawing()
    return canvas.GetDrawingText()


def _positions(graph: Graphs, edges: np.ndarray) -> np.ndarray:
    """The nodes' two attributes if they have two, and else a layout that keeps their distances."""
    import networkx as nx

    attributes = (graph.node_data or {}).get("attributes")
    if attributes is not None and attributes.shape[1:] == (2,) and np.isfinite(attributes).all():
        return attributes * [1, -1]
    network = nx.empty_graph(len(graph.node_labels))
    network.add_edges_from(edges.tolist())
    steps = nx.floyd_warshall_numpy(network)
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() / 2 + 2  # between components
    distances = {node: dict(enumerate(row)) for node, row in enumerate(steps)}
    places = np.array(list(nx.kamada_kawai_layout(network, distances).values()))
    places -= places.mean(axis=0)
    return places @ np.linalg.svd(places)[2].T  # with the long side across


def _network(graph: Graphs, strengths: np.ndarray | None) -> str:
    count = len(graph.node_labels)
    sources = np.repeat(np.arange(count), np.diff(graph.edge_ptr))
    edges = np.column_stack([sources, graph.neighbours])[sources < graph.neighbours]
    places, size = _positions(graph, edges), np.array([WIDTH, HEIGHT])
    places = places - (places.min(axis=0) + places.max(axis=0)) / 2
    places = places * np.min((size - 24) / np.maximum(np.ptp(places, axis=0), 1e-9)) + size / 2
    parts = [
        f'<path d="M{x:.1f} {y:.1f}L{to_x:.1f} {to_y:.1f}" stroke="#777"/>'
        for x, y, to_x, to_y in places[edges].reshape(-1, 4)
    ]
    for node, (x, y) in enumerate(places):
        fill, radius = _css(0 if strengths is None else strengths[node]), 8 if count < 40 else 6
        parts.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" stroke="#777"/>'
        )
        parts.append(_text(x, y + 3.5, graph.label_names.get(int(graph.node_labels[node]), "")[:3]))
    return _svg(parts)


def draw(graph: Graphs, strengths: np.ndarray | None = None) -> str:
    """One graph, as a molecule if it is one. `strengths` colour its nodes, from -1 to 1."""
    molecules, count = (graph.graph_data or {}).get("molecule"), len(graph.node_labels)
    if count > (MAX_NODES if molecules is None else MAX_ATOMS):
        return _svg([_text(WIDTH / 2, HEIGHT / 2, f"{count:,} nodes: too large to draw")])
    if molecules is None:
        return _network(graph, strengths)
    try:
        with rdkit().rdBase.BlockLogs():
            return _molecule(molecules[0], strengths)
    except (ValueError, RuntimeError):  # RDKit cannot draw every molecule that it can read.
        return _network(graph, strengths)
