"""The workflow's rules, as Graphviz lays them out."""

import numpy as np
import pygraphviz
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from dawnsift.core.units import Array
from dawnsift.report.exhibit import Exhibit, stack

COLOURS = {"gpr": "#BBDDEE", "denoiser": "#F6DDA0", "inference": "#BBE5D5"}
POINTS = 72  # in an inch


def _points(text: str) -> Array:
    return np.array([point.split(",")[-2:] for point in text.split()], float)


def rule_graph(dot: str, chains: dict[str, str]) -> Exhibit:
    """Draw the workflow's rules and the dependencies between them.

    `dot` is Snakemake's rule graph in Graphviz's language. `chains` gives the target that each rule
    belongs to, which sets its colour.
    """
    given = pygraphviz.AGraph(dot)
    edges = sorted({(a.attr["label"], b.attr["label"]) for a, b in given.edges()})
    graph = pygraphviz.AGraph(directed=True, nodesep=0.15, ranksep=0.28)
    for name in sorted({name for edge in edges for name in edge}):
        graph.add_node(name, label="", shape="box", width=0.16 + 0.075 * len(name), height=0.26)
    graph.add_edges_from(edges)
    graph.layout("dot")
    width, height = (float(each) for each in graph.graph_attr["bb"].split(",")[2:])
    figure = Figure((width / POINTS + 0.3, height / POINTS + 0.8))
    axes = figure.add_subplot(xlim=(-2, width + 2), ylim=(0, height))
    axes.set_axis_off()
    for edge in graph.edges():
        tip, *curve = _points(edge.attr["pos"])
        codes = [Path.MOVETO, *[Path.CURVE4] * (len(curve) - 1), Path.LINETO]
        path = Path([*curve, tip], codes)
        axes.add_patch(
            FancyArrowPatch(path=path, arrowstyle="->", mutation_scale=8, lw=0.6, color="0.4")
        )
    for node in graph.nodes():
        box = {"boxstyle": "round", "fc": COLOURS[chains.get(node, "gpr")], "ec": "0.4", "lw": 0.6}
        x, y = _points(node.attr["pos"])[0]
        axes.text(x, y, str(node), ha="center", va="center", size=9, bbox=box)
    keys = [axes.fill([], [], c=colour, label=name)[0] for name, colour in COLOURS.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=3)
    return Exhibit(stack({"rule": source, "feeds": target} for source, target in edges), figure)
