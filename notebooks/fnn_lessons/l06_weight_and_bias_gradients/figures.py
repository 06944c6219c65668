"""Figures for lesson 06."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fnn_core.arrays import Matrix
from fnn_core.teaching.drawing import BACKWARD, FORWARD, GREY, INK, digit, heat_map, panels, picture

from ..shared.matrix_blocks import Block, draw_block, equation


@picture
def one_weight(a: Matrix, delta: Matrix, p: int, q: int) -> Figure:
    """One weight of a layer, with the input at one end and the error at the other."""
    figure, ax = panels(size=(9.6, 3.4))
    inputs, units = ((len(v) - 1) / 2 - np.arange(len(v)) for v in (a, delta))
    for i, j in np.ndindex(len(units), len(inputs)):
        ax.plot([0, 2], [inputs[j], units[i]], color=GREY, linewidth=0.8)
    ax.plot([0, 2], [inputs[q], units[p]], color=INK, linewidth=4)
    middle = (inputs[q] + units[p]) / 2
    label = {"facecolor": "white", "edgecolor": INK, "boxstyle": "round"}
    ax.text(1, middle, f"$w_{{{p}{q}}}$", ha="center", va="center", size=16, bbox=label)
    for x, letter, heights, chosen, colour in (
        (0, "a", inputs, q, FORWARD),
        (2, "z", units, p, BACKWARD),
    ):
        edges = [colour if k == chosen else GREY for k in range(len(heights))]
        ax.scatter([x] * len(heights), heights, 1000, "white", edgecolors=edges, lw=3, zorder=2.5)
        for k, height in enumerate(heights):
            ax.text(x, height, f"${letter}_{k}$", ha="center", va="center", size=16)
    for j, height in enumerate(inputs):
        weight = "bold" if j == q else "normal"
        ax.text(-0.2, height, f"value {a[j, 0]:g}", ha="right", va="center", weight=weight)
    for i, height in enumerate(units):
        weight = "bold" if i == p else "normal"
        ax.text(2.2, height, _minus(f"error {delta[i, 0]:+.3f}"), va="center", weight=weight)
    ax.set(xlim=(-0.9, 3.1), ylim=(-1.9, 1.9))
    ax.axis("off")
    return figure


@picture
def outer_product(delta: Matrix, a: Matrix, gradient: Matrix) -> Figure:
    """A column of errors and a row of inputs, beside the table of their products."""
    shares = {"width_ratios": [1, len(a)], "height_ratios": [1, len(delta)]}
    figure, axes = panels(2, 2, size=(6.0, 3.4), **shares)
    limit = float(max(np.abs(a).max(), np.abs(gradient).max()))
    axes[0, 0].axis("off")
    draw_block(axes[0, 1], Block(a.T, "inputs aᵀ", limit, ".0f"))
    draw_block(axes[1, 0], Block(delta, "errors δ", limit, ".3f"))
    draw_block(axes[1, 1], Block(gradient, "gradient δ aᵀ", limit, ".3f"))
    return figure


@picture
def mean_of_samples(gradients: Sequence[Matrix], mean: Matrix) -> Figure:
    """The weight gradient of each sample, and their mean."""
    limit = float(np.abs(gradients).max())
    blocks = [Block(G, f"sample {n}", limit, ".1f", cell=0.43) for n, G in enumerate(gradients)]
    blocks.append(Block(mean, "mean", limit, ".2f", cell=0.55))
    return equation(blocks, [""] * (len(gradients) - 1) + ["→"], gap=0.27)


@picture
def row_times_column(Delta: Matrix, A: Matrix, product: Matrix, p: int, q: int) -> Figure:
    """The row of Δ and the column of Aᵀ that make one entry of their product."""
    blocks = [
        Block(Delta, "Δ: a column for each sample", 1, row=p),
        Block(A.T, "Aᵀ: a row for each", 5, ".0f", cell=0.6, column=q),
        Block(product, "Δ Aᵀ", 2, row=p, column=q),
    ]
    terms = [f"({d:z.2f} × {a:g})" for d, a in zip(Delta[p], A[q], strict=True)]
    return equation(blocks, ["×", "="], note=_minus(f"{' + '.join(terms)} ≈ {product[p, q]:.2f}"))


@picture
def column_of_ones(Delta: Matrix, ones: Matrix, sums: Matrix) -> Figure:
    """Δ times a column of ones is the sum of each row of Δ."""
    blocks = [
        Block(Delta, "Δ", 1, ".3f", cell=0.85, row=0),
        Block(ones, "ones", 5, ".0f", column=0),
        Block(sums, "row sums", 1, ".3f", cell=0.85, row=0),
    ]
    return equation(blocks, ["×", "="])


@picture
def gradient_of_one_digit(x: Matrix, label: int, gradient: Matrix) -> Figure:
    """One digit, and each row of its weight gradient as a picture."""
    figure, (left, right) = panels(2, size=(9.6, 3.2), width_ratios=[1, 3.2])
    digit(left, x, f"the input: a {label}")
    _tiles(right, gradient, across=5)
    return figure


@picture
def rows_as_pictures(gradient: Matrix) -> Figure:
    """Each row of a weight gradient as a picture."""
    figure, ax = panels(size=(9.6, 3.5))
    _tiles(ax, gradient, across=5)
    return figure


@picture
def learning(W: Matrix, gradient: Matrix, accuracy: float) -> Figure:
    """The weights and their gradient as pictures, at one moment of training."""
    margins: dict[str, Any] = {
        "left": 0.01,
        "right": 0.99,
        "top": 0.9,
        "bottom": 0.02,
        "hspace": 0.4,
    }
    figure, (top, bottom) = panels(1, 2, size=(9.6, 3.1), **margins)
    _tiles(top, W, across=10)
    _tiles(bottom, gradient, across=10)
    size = np.abs(W).max()
    top.set_title(f"weights, up to ±{size:.2f}: training accuracy {accuracy:.1%}")
    bottom.set_title(f"their gradient, up to ±{np.abs(gradient).max():.4f}")
    return figure


def _tiles(ax: Axes, rows: Matrix, across: int) -> None:
    """Square pictures on one colour scale. As one image they draw far faster than on ten axes."""
    side, down = round(rows.shape[1] ** 0.5), len(rows) // across
    sheet = rows.reshape(down, across, side, side).swapaxes(1, 2).reshape(down * side, -1)
    heat_map(ax, sheet)
    ax.vlines(side * np.arange(1, across) - 0.5, -0.5, down * side - 0.5, GREY, linewidth=0.8)
    ax.hlines(side * np.arange(1, down) - 0.5, -0.5, across * side - 0.5, GREY, linewidth=0.8)
    for k in range(len(rows)):
        ax.text(k % across * side + 0.5, k // across * side + 1, str(k), va="top")


def _minus(text: str) -> str:
    return text.replace("-", "−")
