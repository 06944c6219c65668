import os

import pytest

from fnn_lessons.l00_start_here import progress
from fnn_lessons.l00_start_here.progress import Progress, Task
from tests.my_course.learner import ANSWER, NAME, PASSES, STUB, code, printed, run, small_course


@pytest.mark.parametrize(
    ("source", "reply", "status"),
    [
        (STUB, "○ double: not attempted yet.", "not begun"),
        (ANSWER, "○ double: not attempted yet.", "tried"),
        (ANSWER, "", "tried"),
        (ANSWER, "✓ They are equal.", "tried"),
        (ANSWER, "✗ double is wrong\n✓ its first output is correct", "tried"),
        (ANSWER, "my own print\n" + PASSES, "passed"),
    ],
)
def test_the_status_comes_from_the_saved_reply(learner, source, reply, status):
    learner.answers(source, reply)
    assert learner.statuses[0] == status


def test_an_answer_in_a_cell_of_ones_own_counts_and_the_lessons_example_does_not(learner):
    with learner.edits() as cells:
        cells("plot").outputs = printed("✗ double is wrong")
    assert learner.statuses[0] == "not begun"
    with learner.edits() as cells:
        cells.put(code("mine", ANSWER), after="stub")
        cells("mine").outputs = printed(PASSES)
    assert learner.statuses[0] == "passed"


def test_an_update_does_not_count_as_work(learner):
    learner.pulls()
    learner.start()
    assert progress.read_lesson(learner.file).saved == 0
    learner.answers()
    os.utime(learner.file, (1e9, 1e9))
    learner.pulls()
    learner.start()
    assert progress.read_lesson(learner.file).saved == 1e9


def test_next_is_from_where_the_learner_stopped_and_then_what_they_skipped():
    def upcoming(*lessons):
        course = [
            Progress(str(n), "", [Task(f"task {n}", "", status)], saved)
            for n, (status, saved) in enumerate(lessons)
        ]
        found = progress.next_task(course)
        return found and found[1].name

    assert upcoming(("not begun", 0), ("not begun", 0)) == "task 0"
    assert upcoming(("tried", 1), ("passed", 2), ("not begun", 0)) == "task 2"
    assert upcoming(("tried", 1), ("passed", 2)) == "task 0"
    assert upcoming(("passed", 9), ("tried", 1), ("tried", 2)) == "task 2"
    assert upcoming(("passed", 1)) is None


def test_the_map_links_to_the_next_cell_and_explains_itself_elsewhere(learner, monkeypatch, capsys):
    learner.answers()
    shown = progress.as_markdown(progress.read_course(learner.folder.path))
    assert f"Next: [sums (pencil)]({NAME}.ipynb#cell-id=question)" in shown and "✓ ○ ○" in shown
    monkeypatch.chdir(learner.folder.published)
    progress.show_progress()
    assert "python run.py" in capsys.readouterr().out


def test_a_start_says_what_is_next_once_there_is_work(tmp_path):
    learner = small_course(tmp_path)
    assert "Next:" not in run(tmp_path, "--version")  # JupyterLab prints its version, and ends
    learner.answers()
    assert f"Next: sums (pencil), in my_course/{NAME}.ipynb" in run(tmp_path, "--version")


def test_a_start_does_not_load_the_slow_grammar_that_jsonschema_can_do_without(tmp_path):
    small_course(tmp_path)
    (tmp_path / "rfc3987_syntax.py").write_text("print('the grammar was loaded')")
    said = run(tmp_path, "--version")
    assert "Opening" in said and "the grammar was loaded" not in said
