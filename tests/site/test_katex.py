"""Every formula through KaTeX, which is stricter than JupyterLab's MathJax."""

import json
import subprocess

from scripts.lessons import CODE, MATHS
from scripts.site import assets
from tests.notebooks.lessons import LESSONS, each_lesson

RENDER = """
const katex = require(process.argv[1]);
const refused = JSON.parse(require("fs").readFileSync(0, "utf8")).flatMap(([tex, displayMode]) => {
    try {
        katex.renderToString(tex, {displayMode, strict: "error"});
        return [];
    } catch (error) {
        return [error.message];
    }
});
console.log(JSON.stringify(refused));
"""


def refused(found):
    run = subprocess.run(
        [*assets.node(), "-e", RENDER, assets.package("katex")],
        input=json.dumps(found),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return json.loads(run.stdout)


def formulas_in_outputs(lesson):
    shown = [o.get("data", {}) for cell in lesson.cells for o in cell.get("outputs", [])]
    texts = [data.get("text/latex", "") + data.get("text/markdown", "") for data in shown]
    found = [match for text in texts for match in MATHS.findall(CODE.sub("", text))]
    return [(display or inline, bool(display)) for display, inline in found]


@each_lesson
def test_every_formula_renders(lesson):
    assert refused(lesson.formulas + formulas_in_outputs(lesson)) == []


def test_sympy_outputs_are_among_the_formulas():
    assert any(r"\frac" in tex for tex, _ in formulas_in_outputs(LESSONS["04_softmax_jacobian"]))


def test_bad_formulas_are_refused():
    bad = [(r"\mathbbm{1}", False), (r"\frac{1}", True), (r"x \tag{1}", False)]
    assert len(refused([*bad, (r"x \tag{1}", True)])) == len(bad)
