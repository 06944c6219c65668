"""What a learner has passed, tried and not begun, read from their own saved lessons.

The map in lesson 00 and `python run.py progress` both show it. Nothing is run, and nothing is sent.
"""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fnn_lessons import LESSONS

STAMP = "fnn_course"  # in a copy's metadata: the edition that it came from. See docs/studying.md.
PASSED, TRIED, NOT_BEGUN = "passed", "tried", "not begun"
MARKS = {PASSED: "✓", TRIED: "✗", NOT_BEGUN: "○"}

# An upload copy keeps the text of a link to a neighbouring file, and drops the link.
LOCAL_LINK = re.compile(r"\[([^\[\]]*)\]\([\w./-]+\.(?:ipynb|md)(?:#[^)]*)?\)")


def fingerprint(source: str) -> list[str]:
    """A digest of each line that is not blank. It tells a published line from a learner's."""
    lines = (LOCAL_LINK.sub(r"\1", line).rstrip() for line in source.split("\n"))
    return [
        hashlib.blake2s(line.encode(errors="replace"), digest_size=4).hexdigest()
        for line in lines
        if line
    ]


def replies(cell: dict[str, Any]) -> list[str]:
    """The lines of a cell's saved output that start with one of the checker's marks."""
    outputs = cell.get("outputs", [])
    texts = (out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs)
    return [line for text in texts for line in re.findall(r"^[✓✗○] .*", "".join(text), re.M)]


def status_of(lines: list[str], edited: bool) -> str:
    marks = {line[0] for line in lines}
    if marks == {"✓"}:
        return PASSED
    return TRIED if edited or marks - {"○"} else NOT_BEGUN


@dataclass(frozen=True)
class Task:
    """An exercise or a pencil problem, and the id of the cell that asks it."""

    name: str
    cell: str
    status: str


@dataclass(frozen=True)
class Progress:
    """One lesson. `saved` is when the learner last saved it, or 0 if they never worked in it."""

    name: str
    title: str
    tasks: list[Task]
    saved: float

    def named(self, status: str) -> list[str]:
        return [task.name for task in self.tasks if task.status == status]

    @property
    def marks(self) -> str:
        return " ".join(MARKS[task.status] for task in self.tasks)


def read_lesson(path: Path) -> Progress:
    notebook = json.loads(path.read_bytes())
    stamp = notebook["metadata"][STAMP]
    cells = {cell.get("id"): cell for cell in notebook["cells"]}
    published = stamp["code"] | stamp["markdown"]
    edited = {
        id: cell
        for id, cell in cells.items()
        if fingerprint("".join(cell["source"])) != published.get(id, "").split()
    }
    elsewhere = [line for cell in edited.values() for line in replies(cell)]
    tasks, order = [], stamp["order"].split()
    for id, name in stamp["tasks"]:
        lines = replies(cells.get(id, {}))
        if name.isidentifier():  # an exercise, which may also be answered in a cell of their own
            verdict = re.compile(rf"[✓✗] {name}\b")
            lines = list(filter(verdict.match, elsewhere + lines))[-1:]
        tasks.append(Task(name, order[order.index(id) - 1], status_of(lines, id in edited)))
    has_run = "version" in notebook["metadata"].get("language_info", {})  # a kernel records it
    worked = edited or has_run or any(task.status != NOT_BEGUN for task in tasks)
    return Progress(path.stem, stamp["title"], tasks, path.stat().st_mtime if worked else 0)


def read_course(folder: Path) -> list[Progress]:
    """The lessons in this folder that are a learner's copies, and can be read."""
    course = []
    for name in LESSONS:
        try:
            course.append(read_lesson(folder / f"{name}.ipynb"))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue  # the next update mends it, or says why it cannot
    return course


def stopped_at(course: list[Progress]) -> Progress:
    """The lesson that was saved last, or the first lesson for someone who has not begun."""
    return max(course, key=lambda lesson: lesson.saved)


def next_task(course: list[Progress]) -> tuple[Progress, Task] | None:
    """The first task not passed, from where the learner stopped; then those that they skipped."""
    # Looking at the map saves lesson 00, which says nothing about where they are.
    start = course.index(stopped_at([lesson for lesson in course[1:] if lesson.saved] or course))
    tasks = [(lesson, task) for lesson in course[start:] + course[:start] for task in lesson.tasks]
    return next((pair for pair in tasks if pair[1].status != PASSED), None)


def summary(course: list[Progress], link: Callable[[Progress, Task], str]) -> list[str]:
    """The totals, and what is next."""
    totals = (
        f"{mark} {sum(len(lesson.named(status)) for lesson in course)} {status}"
        for status, mark in MARKS.items()
    )
    upcoming = next_task(course)
    last = f"Next: {link(*upcoming)}" if upcoming else "You have passed everything. Well done!"
    return [", ".join(totals) + ".", last]


def summary_as_text(course: list[Progress], folder: str) -> str:
    lines = summary(course, lambda lesson, task: f"{task.name}, in {folder}/{lesson.name}.ipynb")
    return "\n".join(lines)


def as_text(course: list[Progress], folder: str) -> str:
    lines, width = [], max(len(lesson.title) for lesson in course)
    for lesson in course:
        count = f"{len(lesson.named(PASSED))}/{len(lesson.tasks)}"
        lines.append(f"{lesson.title:{width}}  {count:>5}  {lesson.marks}")
        if lesson.saved:
            lines += [f"     {s}: {', '.join(lesson.named(s))}" for s in MARKS if lesson.named(s)]
    return "\n".join([*lines, "", summary_as_text(course, folder)])


def as_markdown(course: list[Progress]) -> str:
    def link(lesson: Progress, task: Task) -> str:
        return f"[{task.name}]({lesson.name}.ipynb#cell-id={task.cell})"

    rows = ["| lesson | | passed | tried | not begun |", "|:--|:--|--:|:--|--:|"]
    for lesson in course:
        tried = ", ".join(link(lesson, task) for task in lesson.tasks if task.status == TRIED)
        passed, waiting = len(lesson.named(PASSED)), len(lesson.named(NOT_BEGUN))
        title = f"[{lesson.title}]({lesson.name}.ipynb)"
        rows.append(f"| {title} | {lesson.marks} | {passed or ''} | {tried} | {waiting or ''} |")
    totals, upcoming = summary(course, lambda *at: f"{link(*at)}, in lesson {at[0].title}")
    return "\n\n".join([f"**{upcoming}**", "\n".join(rows), totals])


def show_progress() -> None:
    """Show the map of the lessons beside this notebook, if they are a learner's own copies."""
    from IPython.display import Markdown, display

    if course := read_course(Path.cwd()):
        display(Markdown(as_markdown(course)))
    else:
        print("Your progress shows here when you run this cell in my_course/,")
        print("the copy of the course that `python run.py` opens.")
