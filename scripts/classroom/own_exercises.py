"""A lecturer's module of exercises, as the tasks of a sheet."""

import inspect
import re
from pathlib import Path
from typing import Any

from fnn_core.teaching.checker import judge
from fnn_core.teaching.exercise import Exercise
from scripts.lessons import UNWRITTEN

from .sheet import Sheet, Task


def read_module(path: Path) -> Sheet:
    source = path.read_text(encoding="utf-8-sig")
    names: dict[str, Any] = {"__name__": "own_exercises"}
    try:
        exec(compile(source, path.name, "exec"), names)
        found = [item for item in names.values() if isinstance(item, Exercise)]
        own = [item for item in found if item.reference.__module__ == "own_exercises"]
        verdicts = [judge(item.reference, item, diagnose=False) for item in own]
    except Exception as error:
        raise ValueError(
            f"{path} raised {type(error).__name__}: {error}\nIt must run by itself, with only the "
            "course and its packages, and each exercise must accept the inputs that it makes."
        ) from error
    if not own:
        raise ValueError(f"{path} has no function under @exercise. See docs/teaching.md.")
    if refused := [verdict for verdict in verdicts if not verdict.passed]:
        raise ValueError(f"An exercise in {path} refuses its own answer:\n{refused[0].text}")
    return Sheet(path.stem, path.stem, [_task(item) for item in own], source)


def _task(exercise: Exercise) -> Task:
    """The docstring is the task, and each paragraph that starts with "Hint:" is a hint."""
    name, docstring = exercise.name, inspect.getdoc(exercise.reference)
    if not docstring or not inspect.isfunction(exercise.reference):
        raise ValueError(f"{name} must be a function, with a docstring that states the task.")
    text, *hints = (part.strip() for part in re.split(r"^Hint:", docstring, flags=re.MULTILINE))
    folds = [
        f"<details><summary>Hint {n}</summary>\n\n{hint}\n\n</details>"
        for n, hint in enumerate(hints, start=1)
    ]
    given = inspect.signature(exercise.reference).parameters.values()
    head = f"def {name}{inspect.Signature([p.replace(annotation=p.empty) for p in given])}:\n"
    solution = (
        "    from fnn_core.teaching.checker import exercises\n\n"
        f"    return exercises()[{name!r}].reference({', '.join(p.name for p in given)})"
    )
    stub = head + UNWRITTEN
    return Task(name, name.replace("_", " "), text, stub, "\n\n".join(folds), head + solution)
