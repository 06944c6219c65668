"""The learner's commands: open, progress and reset."""

import argparse
import os
import sys
from pathlib import Path

from fnn_lessons.l00_start_here.progress import as_text, read_course, stopped_at, summary_as_text
from scripts.lessons import chosen

from .folder import PROBLEMS, Folder

STILL_OPEN = "If a changed lesson is open in JupyterLab, choose File > Reload Notebook from Disk."


def update(folder: Folder) -> None:
    lines = []
    for line in folder.update():
        print(line, flush=True)
        lines.append(line)
    if any("Backup:" in line for line in lines):
        print(STILL_OPEN, flush=True)


def open_lab(folder: Folder, options: list[str]) -> None:
    """Serve the whole course, so that links to the manual work, and start in the learner's copy."""
    from jupyterlab.labapp import LabApp

    course = read_course(folder.path)
    start = f"{folder.path.name}/{stopped_at(course).name}.ipynb" if course else folder.path.name
    if any(lesson.saved for lesson in course):
        print(summary_as_text(course, folder.path.name))
    print(f"Opening {start}", flush=True)
    # These settings are defaults, below the user's own. They turn off Jupyter's news prompt.
    paths = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    ours = {
        "--ServerApp.root_dir": folder.path.parent,
        "--LabApp.default_url": f"/lab/tree/{start}",
    }
    given = {option.partition("=")[0] for option in options}
    sys.argv[1:] = [*(f"{k}={value}" for k, value in ours.items() if k not in given), *options]
    LabApp.launch_instance()


def one_lesson(text: str) -> str:
    try:
        [name] = chosen([Path(text).stem.zfill(2)])
    except ValueError:
        message = f"{text!r} does not name one lesson. Give its number, as in 07."
        raise argparse.ArgumentTypeError(message) from None
    return name


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python run.py", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("open", add_help=False)
    commands.add_parser("progress", description="Update my_course/, and show what is done.")
    reset = commands.add_parser("reset", description="Start a lesson afresh, and keep a backup.")
    reset.add_argument("lesson", type=one_lesson, help="its number, such as 07")
    opening = arguments[:1] == ["open"]
    options, folder = parser.parse_args(arguments[:1] if opening else arguments), Folder()
    try:
        if options.command == "reset":
            print(folder.reset(options.lesson), STILL_OPEN, sep="\n")
            return
        update(folder)
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. Your work is safe: run this again to finish.")
    except PROBLEMS as error:
        sys.exit(
            f"Cannot change {folder.path}: {error}\nYour work is safe. Mend that, and try again."
        )
    if opening:
        open_lab(folder, arguments[1:])
    elif course := read_course(folder.path):
        print(as_text(course, folder.path.name))
        print(f"`python run.py` opens {stopped_at(course).name}.")


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # ✓ on an old console
    main(sys.argv[1:])
