"""Figures of what a digit network makes of one picture."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..arrays import Matrix
from .drawing import FORWARD, GREY, INK, WRONG, digit, panels, picture


def probability_bars(ax: Axes, probabilities: Matrix, label: int | None = None) -> None:
    """A bar for each class, under a title that names the prediction."""
    s = np.ravel(probabilities)
    best = int(s.argmax())
    colours = [WRONG if k == best and label not in (None, k) else FORWARD for k in range(len(s))]
    mark = "" if label is None else " ✓" if label == best else " ✗"
    ax.bar(range(len(s)), s, color=colours)
    ax.set(xticks=range(len(s)), ylim=(0, 1), yticks=[0, 0.5, 1])
    ax.set(xlabel="digit", ylabel="probability", title=f"predicted {best} ({s[best]:.0%}){mark}")


@picture
def preparation(seen: Mapping[str, Matrix], s: Matrix, label: int | None = None) -> Figure:
    """A picture after each stage of its preparation, and what the network predicts."""
    from ..data.pictures import STAGES

    margins: dict[str, Any] = dict(left=0.01, right=0.98, top=0.91, bottom=0.09)
    figure, axes = panels(4, 2, size=(9.6, 3.4), wspace=0.12, hspace=0.3, **margins)
    *frames, bars = axes.flat
    for n, (ax, name) in enumerate(zip(frames, ("picture", *STAGES), strict=True)):
        ax.axis("off")
        ax.set_title(f"{n}. {name}" if n else name, color=INK if name in seen else GREY)
        if name in seen:
            ax.imshow(seen[name], cmap="gray", vmin=0, vmax=1, interpolation="antialiased")
        else:
            ax.text(0.5, 0.5, "switched off", ha="center", va="center", color=WRONG)
    probability_bars(bars, s, label)
    bars.set(xlabel="", ylabel="", yticks=[0, 1])
    return figure


@picture
def pad_still(ink: Matrix, x: Matrix, s: Matrix) -> Figure:
    """A still of the drawing pad, with a made-up drawing and the network's prediction."""
    figure, (pad, seen, bars) = panels(3, size=(9.6, 3), width_ratios=[1.2, 1, 1.8])
    digit(pad, ink, "a made-up drawing")
    pad.set_xlabel("the pad is not live")
    digit(seen, x, "the network sees")
    probability_bars(bars, s)
    return figure
