"""A lesson, read into its parts. The generators, the learner's copy and the tests all start here.

docs/adding-a-lesson.md lists the tags and the other cell metadata that mark the parts.
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import nbformat
from nbformat import NotebookNode

from fnn_lessons import LESSONS

ROOT = Path(__file__).resolve().parents[1]
PUBLISHED = ROOT / "notebooks"

UNWRITTEN = "    raise NotImplementedError"  # a stub's body
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
MATHS = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$([^$]+?)\$", re.DOTALL)
FOLD = re.compile(
    r"<details[^>]*><summary>(?P<summary>.*?)</summary>(?P<body>.*?)</details>", re.DOTALL
)


def has(cell: NotebookNode, *tags: str) -> bool:
    """Whether the cell has any of these tags."""
    return any(tag in tags for tag in cell.metadata.get("tags", []))


def head_of(stub: str) -> str:
    """The code of a stub up to its `raise` line, where an answer begins."""
    return stub.partition(UNWRITTEN)[0]


@dataclass(frozen=True)
class ExerciseCells:
    """The four cells of one exercise."""

    task: NotebookNode
    stub: NotebookNode
    hints: NotebookNode
    solution: NotebookNode

    @property
    def name(self) -> str:
        return re.findall(r"^check\((\w+)", self.stub.source, re.MULTILINE)[0]

    @property
    def is_transfer(self) -> bool:
        return has(self.stub, "transfer")

    @property
    def solution_code(self) -> str:
        """The stub's function, with the folded solution in place of its `raise` line.

        The fold holds the body alone, so that a search for the exercise's name cannot open it.
        """
        body = re.findall(r"```python\n(.*?)```", self.solution.source, re.DOTALL)[0]
        return head_of(self.stub.source) + body


@dataclass(frozen=True)
class Slide:
    """A slide's cells, grouped by the press that shows them, and the speaker's notes."""

    presses: list[list[NotebookNode]]
    notes: list[NotebookNode]


@dataclass(frozen=True)
class Lesson:
    """`name` is the notebook's file name without its ending, such as "07_relu_backprop"."""

    name: str
    notebook: NotebookNode

    @classmethod
    def read(cls, name: str, folder: Path = PUBLISHED) -> Self:
        return cls(name, nbformat.read(folder / f"{name}.ipynb", as_version=4))

    @property
    def file_name(self) -> str:
        return f"{self.name}.ipynb"

    @property
    def title(self) -> str:
        """Such as "07 · Backpropagation through ReLU"."""
        return self.cells[0].source.splitlines()[0].removeprefix("# ")

    @property
    def cells(self) -> list[NotebookNode]:
        return self.notebook.cells

    @property
    def code(self) -> list[NotebookNode]:
        return [cell for cell in self.cells if cell.cell_type == "code"]

    def tagged(self, *tags: str) -> list[NotebookNode]:
        return [cell for cell in self.cells if has(cell, *tags)]

    @property
    def markdown(self) -> list[str]:
        """The text of each markdown cell, without the code in it."""
        return [CODE.sub("", cell.source) for cell in self.cells if cell.cell_type == "markdown"]

    @property
    def prose(self) -> str:
        return "\n\n".join(MATHS.sub("", text) for text in self.markdown)

    @property
    def formulas(self) -> list[tuple[str, bool]]:
        """Each formula's LaTeX, and whether it is displayed on a line of its own."""
        found = [match for text in self.markdown for match in MATHS.findall(text)]
        return [(displayed or inline, bool(displayed)) for displayed, inline in found]

    @property
    def equations(self) -> dict[str, str]:
        """The LaTeX of each numbered equation, by its number, such as "7.4"."""
        return {
            n: tex.strip() for tex, _ in self.formulas for n in re.findall(r"\\tag\{(.*?)\}", tex)
        }

    @property
    def exercises(self) -> list[ExerciseCells]:
        parts = (self.tagged(tag) for tag in ("task", "exercise", "hints", "solution"))
        return [ExerciseCells(*cells) for cells in zip(*parts, strict=True)]

    @property
    def controls(self) -> list[NotebookNode]:
        return [cell for cell in self.code if "Control(" in cell.source]

    @property
    def slides(self) -> list[Slide]:
        slides: list[Slide] = []
        for cell in self.cells:
            kind = cell.metadata.get("slideshow", {}).get("slide_type")
            if kind == "slide" or not slides:
                slides.append(Slide([[cell]], []))
            elif kind == "fragment":
                slides[-1].presses.append([cell])
            elif kind == "notes":
                slides[-1].notes.append(cell)
            elif kind != "skip":
                slides[-1].presses[-1].append(cell)
        return slides


def chosen(prefixes: list[str]) -> list[str]:
    """The names of the lessons that start with any of these, or of them all if there are none."""
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in LESSONS):
            raise ValueError(f"No lesson's name starts with {prefix!r}. Give two digits, as in 05.")
    return [name for name in LESSONS if name.startswith(tuple(prefixes or [""]))]


def course(prefixes: list[str] | None = None) -> list[Lesson]:
    """The published lessons, in order."""
    return [Lesson.read(name) for name in chosen(prefixes or [])]


def from_command_line(description: str) -> list[Lesson]:
    """The lessons that a script's arguments name. `--help` prints the description."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=description, formatter_class=layout)
    parser.add_argument("lessons", nargs="*", metavar="NN", help="a lesson's number (default: all)")
    try:
        return course(parser.parse_args().lessons)
    except ValueError as error:
        parser.error(str(error))
