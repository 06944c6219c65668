"""A sheet as notebooks: for students, for Colab and Kaggle, and as a source for nbgrader."""

import base64
import re
import zlib
from collections.abc import Iterator
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from fnn_core.teaching.checker import exercises
from scripts.export.upload import NEIGHBOUR, for_upload
from scripts.lessons import head_of

from .sheet import Sheet, Task, equations, lessons, record_path

INTRODUCTION = """\
# Homework: {title}

{count}, for {points} in all.

1. Run the code above Exercise 1.
2. Write each function with numpy alone, and keep its name. Run its cell to check your answer.
3. Save this notebook and hand it in. On Colab, choose *File → Download → Download .ipynb*.

A function gets its points if it is correct on new inputs of the same kind. As in the lessons, \
each sample is a column unless the task says otherwise."""

SETUP = """\
# Homework sheet: {label} (keep this line)
import numpy as np

from fnn_core.teaching import check"""

OWN = """\
# Run this cell too. It lets `check` try the exercises that your lecturer added.
import base64, zlib

exec(zlib.decompress(base64.b64decode("{packed}")), {{"__name__": "own_exercises"}})"""

# `check` is imported here since a student can redefine it, and asserted since it never raises.
TEST = """\
from fnn_core.teaching import check

assert check({name}, "{name}").passed
### BEGIN HIDDEN TESTS
from fnn_core.teaching.checker import exercises, judge

_verdict = judge({name}, exercises()["{name}"], seed={seed})
assert _verdict.passed, _verdict.text
### END HIDDEN TESTS"""

CONFIG = 'c = get_config()\nc.CourseDirectory.course_id = "fnn"\n'
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}


def homework_files(sheet: Sheet, seed: int) -> dict[str, str]:
    """The text of each file, by its path in the homework folder."""
    file, for_students = f"{sheet.name}.ipynb", _notebook(sheet, None)
    return {
        file: nbformat.writes(for_students) + "\n",
        f"upload/{file}": for_upload(for_students),
        f"nbgrader/source/{sheet.name}/{file}": nbformat.writes(_notebook(sheet, seed)) + "\n",
        record_path(sheet): sheet.record,
    }


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def _notebook(sheet: Sheet, seed: int | None) -> NotebookNode:
    """With the seed of its hidden tests, this is nbgrader's source."""
    cells = list(_cells(sheet, seed))
    if seed is not None:
        for cell in cells:
            flags = {"grade": False, "solution": False, "task": False, "locked": True}
            flags |= cell.metadata.get("nbgrader", {})
            cell.metadata["nbgrader"] = flags | {"grade_id": cell.id, "schema_version": 3}
    kernel = lessons()[0].notebook.metadata.kernelspec
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _cells(sheet: Sheet, seed: int | None) -> Iterator[NotebookNode]:
    count, points = counted(len(sheet.tasks), "exercise"), counted(sheet.points, "point")
    introduction = INTRODUCTION.format(title=sheet.title, count=count, points=points)
    yield new_markdown_cell(introduction, id="introduction")
    yield new_code_cell(SETUP.format(label=sheet.label), id="setup", metadata={"tags": ["setup"]})
    if sheet.module:
        packed = base64.b64encode(zlib.compress(sheet.module.encode())).decode()
        yield new_code_cell(OWN.format(packed=packed), id="own-exercises", metadata=FOLDED)
    known, shown = equations(), set[str]()
    for n, task in enumerate(sheet.tasks, start=1):
        needed = [number for number in _cited(task) if number in known and number not in shown]
        shown.update(needed)
        parts = [f"## Exercise {n}: {task.title}", f"*{counted(task.points, 'point')}.*", task.text]
        if needed:
            parts += ["From the lessons:", *(f"$$\n{known[number][0]}\n$$" for number in needed)]
        yield new_markdown_cell(NEIGHBOUR.sub(r"\1", "\n\n".join(parts)), **_part("task", n))
        if seed is None:
            yield new_code_cell(f"{task.stub}\n\n\ncheck({task.name})", **_part("exercise", n))
        else:
            yield new_code_cell(_marked(task), **_part("exercise", n, solution=True, locked=False))
            test = TEST.format(name=task.name, seed=seed)
            yield new_code_cell(test, **_part("test", n, grade=True, points=task.points))
        if task.hints:
            yield new_markdown_cell(NEIGHBOUR.sub(r"\1", task.hints), **_part("hints", n))


def _part(tag: str, n: int, **nbgrader: Any) -> dict[str, Any]:
    metadata = {"tags": [tag]} | ({"nbgrader": nbgrader} if nbgrader else {})
    return {"id": f"{tag}-{n}", "metadata": metadata}


def _cited(task: Task) -> list[str]:
    """The exercise's own equation, and every one that its task or its hints cite."""
    numbers = {exercises()[task.name].equation}
    numbers |= set(re.findall(r"\((\d+\.\d+)\)", f"{task.text} {task.hints}"))
    return sorted(numbers, key=lambda number: [part.zfill(3) for part in number.split(".")])


def _marked(task: Task) -> str:
    """The solution, with its body between nbgrader's two marks."""
    head = head_of(task.stub)
    body = task.solution.removeprefix(head)
    return f"{head}    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
