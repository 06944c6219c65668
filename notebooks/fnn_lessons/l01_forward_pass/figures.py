"""Figures for lesson 01."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fnn_core.arrays import Matrix, Vector
from fnn_core.network import Network, Trace
from fnn_core.teaching.drawing import FORWARD, GREY, INK, digit, panels, picture

from ..shared.diagram import FAINT, PAPER, draw_network, number


@picture
def neuron(inputs: Sequence[float], weights: Sequence[float], bias: float) -> Figure:
    """One neuron: its inputs and weights, their sum with the bias, and its activation function."""
    figure, ax = panels(size=(9.6, 3.0))
    heights = np.linspace(0.8, -0.8, len(inputs))
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    circle = {"boxstyle": "circle,pad=0.5", "facecolor": "white", "edgecolor": INK}
    box = {"boxstyle": "round,pad=0.7", "facecolor": FORWARD, "edgecolor": INK}
    line = {"arrowstyle": "-|>", "color": INK, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    for up, value, weight in zip(heights, inputs, weights, strict=True):
        ax.annotate("", (2.5, 0.25 * up), (0, up), arrowprops=line)
        ax.text(0, up, number(value), bbox=circle, fontsize=16, **centred)
        ax.text(1.25, 0.62 * up + 0.35 * np.sign(up), f"weight = {number(weight)}", **centred)
    ax.annotate(f"bias = {number(bias)}", (3, 0.36), (3, 1.1), arrowprops=line, **centred)
    for across, name in [(3.0, "weighted\nsum"), (6.0, "activation\nfunction")]:
        ax.annotate("", (across + 2.45, 0), (across, 0), arrowprops=line)
        ax.text(across, 0, name, bbox=box, color="white", **centred)
    z = np.dot(weights, inputs) + bias
    for across, symbol, name in [
        (4.5, f"$z$ = {number(z)}", "pre-activation"),
        (7.5, "$a$", "activation"),
    ]:
        ax.text(across, 0.22, symbol, fontsize=16, **centred)
        ax.text(across, -0.25, name, **centred)
    ax.text(0, -1.35, "inputs", **centred)
    ax.set(xlim=(-0.5, 8.6), ylim=(-1.5, 1.3))
    ax.axis("off")
    return figure


@picture
def in_its_network(net: Network, x: Matrix, unit: int) -> Figure:
    """The tiny network, with the weights into one hidden neuron picked out."""
    figure, ax = panels(size=(9.6, 3.5))
    W = net.weights[0]
    chosen = np.broadcast_to(np.arange(len(W))[:, None] == unit, W.shape)
    positions = draw_network(
        ax,
        net.sizes,
        texts={0: x, 1: np.full(len(W), "")},
        colours={1: [FORWARD if c else "white" for c in chosen[:, 0]]},
        highlight={1: chosen},
        captions=["input layer\n2 features", "hidden layer\n3 neurons", "output layer\n4 classes"],
        diameter=34,
    )
    for start, weight in zip(positions[0], W[unit], strict=True):
        across, up = start + 0.45 * (positions[1][unit] - start)
        ax.text(across, up, f"× {number(weight)}", ha="center", va="center", bbox=PAPER)
    across, up = positions[1][unit]
    ax.text(across, up + 0.5, f"bias = {number(net.biases[0][unit, 0])}", ha="center")
    return figure


@picture
def with_shapes(net: Network, trace: Trace) -> Figure:
    """One sample's numbers on the network, with the shape of every array for a batch of N."""
    figure, ax = panels(size=(9.6, 3.6))
    sizes, L = net.sizes, len(net.weights)
    names = ["$X$", *(f"$Z^{{({l})}}$ and $A^{{({l})}}$" for l in range(1, L)), f"$Z^{{({L})}}$"]
    draw_network(
        ax,
        sizes,
        texts=dict(enumerate([*trace.A[:-1], trace.Z[-1]])),
        colours={l: ["white" if a == 0 else FORWARD for a in trace.A[l].flat] for l in range(1, L)},
        inactive={l: trace.Z[l - 1] <= 0 for l in range(1, L)},
        captions=[f"{name}\n({size}, N)" for name, size in zip(names, sizes, strict=True)],
        diameter=34,
    )
    for l, (W, B) in enumerate(zip(net.weights, net.biases, strict=True), start=1):
        shapes = f"$W^{{({l})}}$ {W.shape}\n$B^{{({l})}}$ {B.shape}"
        ax.text(l - 0.5, -max(sizes) / 2 - 0.05, shapes, ha="center", va="top", color=FORWARD)
    return figure


@picture
def ramps(x: Vector, parts: Matrix, total: Vector, target: Vector | None = None) -> Figure:
    """Each ReLU neuron times its outgoing weight, beside their sum."""
    figure, (left, right) = panels(
        2, size=(9.6, 3.2), left=0.07, right=0.99, top=0.89, bottom=0.18, wspace=0.2
    )
    left.plot(x, parts.T, linewidth=2)
    left.set_title("each neuron, times its outgoing weight")
    title = "their sum"
    if target is not None:
        right.plot(x, target, "--", color=GREY, label="target")
        right.legend(loc="upper left")
        title += f": largest gap {np.abs(total - target).max():.2f}"
    right.plot(x, total, color=INK)
    right.set_title(title)
    for ax in (left, right):
        ax.set(xlabel="input x", xticks=range(int(x[-1]) + 1))
        ax.locator_params(axis="y", nbins=3)
    return figure


@picture
def flow(trace: Trace, label: int) -> Figure:
    """One digit, the pre-activations of the hidden neurons, and the logits."""
    figure, (image, hidden, output) = panels(
        3, size=(9.6, 3.2), width_ratios=[1, 1.7, 1.5],
        left=0.01, right=0.99, top=0.89, bottom=0.18, wspace=0.22,
    )  # fmt: skip
    digit(image, trace.A[0], f"label {label}")
    z, a, logits = trace.Z[0].ravel(), trace.A[1].ravel(), trace.Z[-1].ravel()
    best = int(logits.argmax())
    _bars(hidden, z, [FORWARD if value else FAINT for value in a], width=10)
    hidden.set(xticks=[0, len(z) - 1], xlabel="hidden neuron")
    hidden.set_title(f"{np.count_nonzero(a)} of {len(a)} neurons active")
    _bars(output, logits, [FORWARD if k == best else GREY for k in range(len(logits))], width=14)
    output.set(xticks=range(len(logits)), xlabel="class")
    output.set_title(f"logits: predicts {best} {'✓' if best == label else '✗'}")
    return figure


def _bars(ax: Axes, values: Vector, colours: list[str], width: float) -> None:
    """Bars as thick lines, which draw faster than rectangles do."""
    ax.vlines(range(len(values)), 0, values, colors=colours, linewidth=width)
    ax.axhline(0, color=INK, linewidth=1)
    reach = int(np.abs(values).max()) + 1
    ax.set(xlim=(-0.7, len(values) - 0.3), ylim=(-reach, reach), yticks=[-reach, 0, reach])
