"""The benchmark of the lessons measures what it says. Nothing here is timed."""

import io

from PIL import Image

from fnn_core.teaching import Control, menu, slider
from fnn_core.teaching.drawing import panels
from scripts import benchmark_lessons as benchmark
from scripts.lessons import course


def test_each_input_goes_to_both_ends():
    control = Control(dict, n=slider("n", 2, 9, 5), kind=menu("kind", "abc"))
    assert benchmark.ends(control) == [{"n": 2}, {"n": 9}, {"kind": "a"}, {"kind": "c"}]


def test_the_peer_is_as_large_as_the_figure():
    png = benchmark.plain_plot(panels(size=(4, 3), left=0.1)[0])
    assert Image.open(io.BytesIO(png)).size == (400, 300)


def test_each_control_of_a_lesson_gets_a_row(monkeypatch):
    monkeypatch.setattr(benchmark, "milliseconds", lambda job, rounds: job() and 8)
    assert benchmark.quietly(benchmark.redraws(*course(["03"]))) == [
        "| 03: learning rate | 8 ms | 8 ms | 8 ms | 1.0× |",
        "| 03: nudge | 8 ms | 8 ms | 8 ms | 1.0× |",
    ]


def test_the_answers_are_what_they_are_called_and_reach_the_search(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checks = benchmark.checks(*course(["06"]))
    verdicts = [(kind, job()) for kind, name, job in checks if name == "weight_gradient"]
    assert all(verdict.passed == kind.startswith("The solution") for kind, verdict in verdicts)
    assert {"edit_transpose", "endless_loop"} <= {verdict.mistake for _, verdict in verdicts}
