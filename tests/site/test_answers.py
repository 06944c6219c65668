"""Exercises, pencil problems and the playground, answered in a browser by the real checker."""

import json

import nbformat
import numpy as np

from fnn_core.teaching import pencil
from fnn_lessons.l00_start_here.progress import read_lesson
from scripts.lessons import ROOT
from scripts.my_course import files
from scripts.my_course.folder import Folder
from tests.site.visitor import Box, each_lesson, expect, page_of

GATE = "def relu_gate(Z):\n    return Z > 0\n\n\ncheck(relu_gate)"
NO_GATE = "def hidden_error(W_next, Delta_next, A):\n    return W_next.T @ Delta_next"


def worked(name, seed):
    problem = pencil(name, seed)
    return {field: str(np.round(problem.values[field], 3).tolist()) for field in problem.asked}


@each_lesson
def test_every_exercise_and_pencil_problem_passes_with_its_own_solution(visit, lesson):
    page = visit(f"{lesson.name}.html")
    for exercise in lesson.exercises:
        reply = Box(page, exercise.name).check(exercise.solution_code)
        assert reply.startswith(f"Passed ✓ {exercise.name}"), reply
    for form in page.locator("form.fnn-answer").all():
        box = Box(page, name := form.get_attribute("data-name"))
        box.fill(**worked(name, json.loads(form.get_attribute("data-seeds"))[0]))
        assert box.check().startswith(f"Passed ✓ {name}")
    tasks = len(lesson.tagged("exercise", "pencil-answer"))
    expect(page.locator('.fnn-answer[data-status="passed"]')).to_have_count(tasks)
    expect(page.locator(".sidebar-tree .current-page .fnn-done")).to_have_count(min(tasks, 1))


def test_the_front_page_names_the_mistake_in_its_example(visit):
    page, requests = visit("index.html"), []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    assert not any("python" in url or "worker" in url for url in requests)
    box = Box(page, "stable_softmax")
    box.press("Check")
    expect(box.reply.locator("progress")).to_be_visible()
    assert "whole matrix sum to 1" in box.replied()
    assert "Passed" in box.check(box.editor.inner_text().replace("sum()", "sum(axis=0)"))


def test_wrong_and_broken_answers_are_told_what_is_wrong(visit):
    page = visit(page_of("07"))
    gate, error = Box(page, "relu_gate"), Box(page, "hidden_error")
    assert "○ relu_gate" in gate.check()
    assert "✗ hidden_error" in (reply := error.check(NO_GATE)) and "gate" in reply
    assert error.reply.locator("a").get_attribute("href").startswith("07_relu_backprop.html#eq-7.")
    assert "line 2: return (Z > 0" in gate.check("def relu_gate(Z):\n    return (Z > 0")
    assert "numpy and the standard library" in gate.check("import pandas")
    assert "must be called relu_gate" in gate.check("def another_name(Z):\n    return Z > 0")
    assert "Passed" in gate.check("check(lambda Z: Z > 0, 'relu_gate')")
    assert "only in the notebook" in gate.check(f"{GATE}\nrelu_gate(X)")
    assert "<b>shown</b>" in gate.check(f"print('<b>shown</b>')\n{GATE}")
    assert len(gate.check(f"for _ in range(9999):\n    print('many words')\n{GATE}")) < 6000

    # Another exercise's pass is not this one's.
    assert "✗ hidden_error" in error.check(f"{NO_GATE}\n\ncheck(relu_gate)")
    # As in a notebook, an answer may use an earlier one, and what the lesson has imported.
    assert "Passed" in error.check(NO_GATE + " * relu_gate(relu(A))")


def test_an_endless_loop_is_stopped(visit):
    page = visit(page_of("07"))
    page.clock.install()
    box = Box(page, "relu_gate")
    assert "✗ relu_gate" in box.check("def relu_gate(Z):\n    while True:\n        Z = +Z")

    box.write("while True:\n    pass")  # outside the function, where the checker cannot stop it
    box.press("Check")
    box.press("Stop")
    assert box.replied() == "Stopped."
    box.press("Check")
    box.reply.get_by_text("Running").wait_for()
    page.clock.fast_forward("00:21")
    assert "Does a loop never end?" in box.replied()
    assert "Passed" in box.check(GATE)


def test_work_survives_a_reload_and_goes_into_my_course(visit, tmp_path, monkeypatch):
    page = visit(page_of("07"))
    gate, error, paper = (Box(page, n) for n in ("relu_gate", "hidden_error", "backpropagation"))
    gate.check(GATE)
    error.check(NO_GATE + " * (A > 0)")
    error.write(NO_GATE)  # changed since it passed, and not checked
    paper.press("Another seed")
    expect(paper.box.locator(".fnn-seed")).to_have_text("seed=2")
    paper.fill(**worked("backpropagation", 1))
    assert "Failed" in paper.check()
    paper.fill(**worked("backpropagation", 2))
    assert "Passed" in paper.check()

    page.reload()
    assert "Passed" in gate.replied() and "Passed" in paper.replied()
    assert error.editor.inner_text() == NO_GATE and error.reply.inner_text() == ""
    expect(paper.box.locator(".fnn-seed")).to_have_text("seed=2")
    page.locator(".sidebar-brand").click()
    expect(page.locator(".fnn-cards .fnn-count")).to_contain_text("2/")
    expect(page.get_by_role("link", name="Continue with lesson 07")).to_be_visible()

    folder = Folder(tmp_path / "my_course")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    download.value.save_as(file := folder.path / download.value.suggested_filename)
    nbformat.validate(nbformat.read(file, as_version=4))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr("scripts.my_course.folder.LESSONS", ["07_relu_backprop"])
    files._notary.cache_clear()
    list(folder.update())
    files._notary.cache_clear()
    mine = folder.path / "07_relu_backprop.ipynb"
    assert read_lesson(mine).named("passed") == ["relu_gate", "backpropagation (pencil)"]
    assert read_lesson(mine).named("tried") == ["hidden_error"]
    sources = "\n".join(cell.source for cell in nbformat.read(mine, as_version=4).cells)
    assert GATE in sources and NO_GATE in sources and not file.exists()
    assert '"backpropagation", seed=2' in sources and '"backpropagation", seed=1' not in sources


def test_an_exercise_can_be_done_by_keyboard_alone(visit):
    page = visit(page_of("07"))
    box, keys = Box(page, "relu_gate"), page.keyboard
    box.editor.focus()
    keys.press("Tab")  # someone who is only passing through is not held
    expect(box.box.get_by_role("button", name="Check")).to_be_focused()
    keys.press("Shift+Tab")
    keys.type("if True:\nreturn Z > 0")  # replaces the `raise` line, and indents by itself
    for key in ("Shift+Tab", "Tab", "Shift+Enter"):
        keys.press(key)
    assert "Passed" in box.replied()
    for key in ("Escape", "Tab", "Tab", "Enter"):
        keys.press(key)
    expect(box.editor).to_contain_text("raise NotImplementedError")
    keys.press("ControlOrMeta+z")
    expect(box.editor).to_contain_text("return Z > 0")


def test_a_new_line_is_indented_on_a_busy_device(visit):
    page = visit(page_of("07"))
    box = Box(page, "relu_gate")
    box.editor.focus()
    # The editor's parser has 20 ms for each key, and goes on when the browser is idle.
    page.evaluate("""() => {
        let now = Date.now();
        Date.now = () => (now += 21);
    }""")
    page.keyboard.type("if True:\nreturn Z > 0")
    assert box.editor.locator(".cm-line").nth(2).text_content() == 8 * " " + "return Z > 0"


def test_a_pencil_problem_takes_numbers_as_people_type_them(visit):
    box = Box(visit(page_of("07")), "backpropagation")
    column = np.ravel(json.loads(worked("backpropagation", 1)["Z1"]))
    box.fill(Z1=" " + ", ".join(f"{z:g}" for z in column).replace("-", "−"))
    assert "correct so far" in box.check()
    for mistyped in ("[4 2 0]", "[4, 2, 0", "four"):
        box.fill(A1=mistyped)
        assert "A1 could not be read" in (reply := box.check()) and "comma" in reply
    box.box.get_by_text("The worked answer").click()
    expect(box.box.locator(".fnn-key .katex").first).to_be_visible()


def test_a_failed_download_is_reported_and_tried_again(visit):
    page = visit("index.html")
    box = Box(page, "stable_softmax")
    page.context.route("**/numpy.zip", lambda route: route.abort())
    assert "Check the connection" in box.check()
    page.context.unroute("**/numpy.zip")
    assert "✗ stable_softmax" in box.check()


def test_a_download_that_hangs_can_be_stopped_and_tried_again(visit):
    page = visit("index.html")
    box = Box(page, "stable_softmax")
    page.context.route("**/numpy.zip", lambda route: None)
    box.press("Check")
    box.press("Stop")
    assert box.replied() == "Stopped."
    page.context.unroute("**/numpy.zip")
    assert "✗ stable_softmax" in box.check()


def test_a_page_that_is_opened_from_a_folder_says_how_to_serve_it(visit, site):
    page = visit((site.folder / "index.html").as_uri())
    assert "python -m http.server" in Box(page, "stable_softmax").check()


def test_the_playground_trains_in_the_page_with_the_visitors_own_backward_pass(visit):
    page = visit(page_of("15"))
    plain = Box(page, selector='[data-kind="playground"]:not([data-editable])')
    plain.press("Start the playground")
    expect(plain.box.locator(".score")).to_contain_text("accuracy 100.0%")
    plain.press("Pause")

    own = Box(page, selector='[data-kind="playground"][data-editable]')
    own.write("Playground(data='no such data')")
    own.press("Run this code")
    assert "no such data" in own.replied()
    Box(page, "any_backward").write("def any_backward(weights, A, Y, derivative):\n    1 / 0")
    own.write("Playground(backward=any_backward)")
    own.press("Run this code")
    expect(own.box.get_by_role("alert")).to_contain_text("ZeroDivisionError")


def test_the_file_of_the_last_lesson_is_checked_stage_by_stage(visit):
    box = Box(page := visit(page_of("17")), "my_network.py")
    assert "0 of 8 stages" in box.check()
    whole = (ROOT / "tests/lessons/plain_network.py").read_text(encoding="utf-8").rstrip()
    assert "✓ initialise" in (reply := box.check(whole.replace("def forward", "def froward")))
    assert "The file has `froward`" in reply
    assert "Every function is correct" in box.check(whole)
    with page.expect_download() as download:
        box.press("Download the file")
    assert download.value.path().read_text(encoding="utf-8") == f"{whole}\n"
