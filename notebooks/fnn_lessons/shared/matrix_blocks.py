"""An equation between small matrices, drawn as a row of heat maps with their numbers in them."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from fnn_core.arrays import Matrix
from fnn_core.teaching.drawing import INK, heat_map

WIDTH, TITLE, MARGIN = 9.6, 0.4, 0.1  # inches


class Block(NamedTuple):
    """One matrix. Giving `row`, `column` or both puts a frame round that part of it."""

    values: Matrix
    title: str
    limit: float  # the size at which the colour is full
    numbers: str = ".2f"
    cell: float = 0.7  # the width of an entry, in inches
    row: int | None = None
    column: int | None = None

    @property
    def width(self) -> float:
        return float(self.cell * self.values.shape[1])


def equation(
    blocks: list[Block], signs: list[str], *, gap: float = 0.5, line: float = 0.5, note: str = ""
) -> Figure:
    """The blocks from left to right, with a sign in each gap, and a note below them."""
    tallest, foot = line * max(len(block.values) for block in blocks), 0.45 if note else MARGIN
    figure = Figure(figsize=(WIDTH, foot + tallest + TITLE))
    height, middle = figure.get_figheight(), foot + tallest / 2
    x = (WIDTH - sum(block.width for block in blocks) - gap * len(signs)) / 2
    for block, sign in zip(blocks, [*signs, ""], strict=True):
        tall = line * len(block.values)
        box = (x / WIDTH, (middle - tall / 2) / height, block.width / WIDTH, tall / height)
        draw_block(figure.add_axes(box), block)
        x += block.width + gap
        figure.text((x - gap / 2) / WIDTH, middle / height, sign, ha="center", va="center", size=17)
    figure.text(0.5, MARGIN / height, note, ha="center")
    return figure


def draw_block(ax: Axes, block: Block) -> None:
    """Fill the axes with one matrix."""
    heat_map(ax, block.values, block.limit, block.numbers)
    ax.set_aspect("auto")
    ax.set_title(block.title)
    if block.cell < 0.6:
        for text in ax.texts:
            text.set_fontsize(11)
    if block.row is not None or block.column is not None:
        rows, columns = block.values.shape
        top, tall = (0, rows) if block.row is None else (block.row, 1)
        left, wide = (0, columns) if block.column is None else (block.column, 1)
        frame = Rectangle((left - 0.5, top - 0.5), wide, tall, fill=False, clip_on=False, zorder=3)
        frame.set(edgecolor=INK, linewidth=2.5)
        ax.add_patch(frame)
