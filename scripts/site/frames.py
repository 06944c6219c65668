"""Run a lesson as far as its last control, and draw each control's positions as WebP pictures.

controls.py starts this in a process of its own, in an empty folder:

    python -m scripts.site.frames LESSON.ipynb FOLDER MOST_FRAMES
"""

import ast
import io
import itertools
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode
from PIL import Image

from fnn_core.teaching.controls import Control
from fnn_core.teaching.inputs import Input

from ..lessons import Lesson


def cells_to_run(lesson: Lesson) -> list[NotebookNode]:
    last = max(map(lesson.code.index, lesson.controls), default=-1)
    return lesson.code[: last + 1]


def thinned(inputs: dict[str, Input], most: int) -> dict[str, Input]:
    """The inputs, with at most `most` positions in all, if three to a slider allow that.

    Sliders lose options evenly, and keep their ends and their opening value. Menus and stages are
    kept whole, since the lesson speaks of each.
    """
    counts = {name: len(given.options) for name, given in inputs.items()}
    sliders = [name for name, given in inputs.items() if given.kind in ("slider", "steps")]
    while math.prod(counts.values()) > most and any(counts[name] > 3 for name in sliders):
        counts[max(sliders, key=counts.__getitem__)] -= 1
    return {name: _with_fewer(given, counts[name]) for name, given in inputs.items()}


def _with_fewer(given: Input, count: int) -> Input:
    opening = given.options.index(given.value)
    kept = np.linspace(0, len(given.options) - 1, count).round().astype(int)
    if opening not in kept:
        kept[1 + np.abs(kept[1:-1] - opening).argmin()] = opening
    return replace(given, options=tuple(given.options[i] for i in kept))


def draw(control: Control, folder: Path, most: int) -> None:
    """Write control.json, and a frame such as 3-0.webp for each choice of the inputs' options."""
    folder.mkdir()
    inputs = thinned(control.inputs, most)
    for position in itertools.product(*(range(len(given.options)) for given in inputs.values())):
        values = {name: inputs[name].options[i] for name, i in zip(inputs, position, strict=True)}
        frame = Image.open(io.BytesIO(control.frame(**values).png))
        frame.save(folder / f"{'-'.join(map(str, position))}.webp", quality=85, method=2)
    described = [
        {"kind": i.kind, "label": i.label, "names": i.names, "at": i.options.index(i.value)}
        for i in inputs.values()
    ]
    about = {
        "inputs": described,
        "description": control.picture.description,
        "thinned": inputs != control.inputs,
    }
    (folder / "control.json").write_text(json.dumps(about), encoding="utf-8")


def live_controls(lesson: Lesson) -> Iterator[tuple[NotebookNode, Control]]:
    """Run the cells in this process. Use each control before the next cells change its names."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for cell in cells_to_run(lesson):
        statements, file = ast.parse(cell.source).body, f"cell {cell.id}"
        last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
        exec(compile(ast.Module(statements, []), file, "exec"), names)
        if isinstance(last, ast.Expr):
            shown = eval(compile(ast.Expression(last.value), file, "eval"), names)
            if isinstance(shown, Control):
                yield cell, shown


def main(notebook: Path, folder: Path, most: int) -> None:
    for cell, control in live_controls(Lesson.read(notebook.stem, notebook.parent)):
        draw(control, folder / cell.id, most)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
