"""The decks, as a lecturer uses them: by keyboard, on a projector, and on paper."""

import re
from itertools import pairwise

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from scripts.lessons import Lesson
from tests.site.visitor import each_lesson, expect, page_of

# The smallest that the hall must read, in pixels of a screen that is 720 high.
SMALLEST = {"prose": 24, "formulas and tables": 22, "code": 18}
SMALLEST_FIGURE = 0.6  # of the screen's width, or half its height

# What the hall can see, measured on the screen.
SEEN = """() => {
  const slide = document.querySelector("section.present");
  const shown = (selector) => [...slide.querySelectorAll(selector)].filter(
    (part) => part.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
  const box = (part) => part.getBoundingClientRect();
  const sheet = box(slide.querySelector(".sheet"));
  const scale = (sheet.height / slide.querySelector(".sheet").offsetHeight) * 720 / innerHeight;
  const smallest = (selector) => Math.min(99,
    ...shown(selector).map((part) => parseFloat(getComputedStyle(part).fontSize) * scale));
  const top = box(slide.querySelector("h1, h2")).bottom;
  const bottom = box(shown(".equation")[0] ?? slide.querySelector("footer")).top;
  const sideways = (part) => box(part).left < sheet.left || box(part).right > sheet.right ||
    (part.matches("pre") && part.scrollWidth > part.clientWidth + 1);
  const blocks = shown(".press > *, .press :is(pre, table, img, .katex-html > *, .fnn-input)");
  const text = (selector) => shown(selector).map((part) => part.innerText.trim());
  return {
    cell: slide.dataset.cell,
    number: text(".number")[0],
    title: text("h1, h2")[0],
    words: text(".press").join(" "),
    equations: text(".equation > b, .katex-html > :is(.tag, .katex-tag)"),
    pictures: shown(".press img").map((image) => image.src),
    sheet: [sheet.left, sheet.top, sheet.right, sheet.bottom].map(Math.round),
    outside: [
      ...blocks.filter((part) => box(part).top < top - 1 || box(part).bottom > bottom + 1),
      ...[...blocks, ...shown("h2 > span, .equation .katex")].filter(sideways),
    ].map((part) => part.outerHTML.slice(0, 80)),
    sizes: {
      "prose": smallest(".press :is(p:not(.elsewhere), li)"),
      "formulas and tables": smallest(".katex-display > .katex, td"),
      "code": smallest("pre"),
    },
    figure: Math.min(1, ...shown(".press img").map((image) =>
      Math.max(box(image).width / innerWidth, 1.2 * box(image).height / innerHeight))),
    last: Reveal.isLastSlide() && !Reveal.availableFragments().next,
  };
}"""


def ready(page):
    page.locator(".reveal.ready").wait_for()
    return page


def walk(page):
    """What is seen at the start, and after each press up to the end."""
    views = [page.evaluate(SEEN)]
    while not views[-1]["last"]:
        page.keyboard.press(["ArrowRight", "PageDown", "Space", "ArrowDown"][len(views) % 4])
        views.append(page.evaluate(SEEN))
        before, after = ([v["title"], v["words"], v["pictures"]] for v in views[-2:])
        assert before != after, f"a press changes nothing at cell {views[-1]['cell']}"
    return views


def faults(views, width, height):
    found = set()
    for view in views:
        wrong = [f"overflows: {part}" for part in view["outside"]]
        wrong += [
            f"{kind} too small: {size:.0f} px"
            for kind, size in view["sizes"].items()
            if size < SMALLEST[kind] - 0.1
        ]
        wrong += ["figure too small"] * (view["figure"] < SMALLEST_FIGURE)
        wrong += ["does not fill the screen"] * (view["sheet"] != [0, 0, width, height])
        found |= {f"cell {view['cell']}: {fault}" for fault in wrong}
    return sorted(found)


def go_to(page, selector):
    """Show the first slide that has this, with none of its later presses."""
    slide = page.locator(".slides > section").filter(has=page.locator(selector)).first
    slide.evaluate("slide => Reveal.slide(Reveal.getSlides().indexOf(slide), 0, -1)")
    return slide


def speakers_window(page):
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    for copy in ("#current-slide iframe", "#upcoming-slide iframe"):
        ready(opened.value.frame_locator(copy))
    return opened.value


def place(page):
    return page.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f ?? -1]")


@each_lesson
@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_every_press_shows_something_new_that_fits_and_can_be_read(
    visit, site, lesson, width, height
):
    deck = f"slides/{lesson.name}.html"  # from the server at one size, from its file at the other
    page = ready(visit(deck if width == 1280 else (site.folder / deck).as_uri(), width, height))
    views = walk(page)
    assert faults(views, width, height) == []
    count = len({view["number"] for view in views})
    assert views[-1]["number"] == f"{count} / {count}"
    assert not re.search("You need|Time:|Coming back", views[0]["words"])
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
    titles = {view["cell"]: view["title"] for view in views}
    untitled = [cell for before, cell in pairwise(titles) if titles[cell] == titles[before]]
    assert untitled == []


def test_the_clicker_turns_the_slide_after_a_control_was_used(visit):
    page = ready(visit(f"slides/{page_of('07')}"))
    for key in ["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp", "PageDown", "PageUp", "Space"]:
        for field in ["input[type=range]", "button[data-step='1']"]:
            slide = go_to(page, ".fnn-input button")
            slide.locator(field).first.click()
            value, start = slide.locator("input").first.input_value(), place(page)
            page.keyboard.press(key)
            assert place(page) != start
            assert (place(page) < start) == (key in ("ArrowLeft", "ArrowUp", "PageUp"))
            assert slide.locator("input").first.input_value() == value


def test_b_blanks_the_screen_and_escape_leaves_even_from_a_slider(visit):
    page = ready(visit(f"slides/{page_of('05')}"))
    slider, deck = go_to(page, ".fnn-control").locator("input").first, page.locator(".reveal")
    start = place(page)
    for wake in ["b", "Escape", "PageDown"]:
        slider.click()
        page.keyboard.press("b")
        expect(deck).to_contain_class("paused")
        page.keyboard.press(wake)
        expect(deck).not_to_contain_class("paused")
        assert place(page) == start
    slider.click()
    page.keyboard.press("Escape")
    expect(deck).to_contain_class("overview")
    page.keyboard.press("Escape")
    expect(deck).not_to_contain_class("overview")


def test_the_clicker_closes_the_list_of_keys(visit):
    page = ready(visit(f"slides/{page_of('05')}"))
    page.keyboard.press("Shift+?")
    expect(page.get_by_text("Move the control")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Move the control")).to_be_hidden()
    assert place(page) == [1, -1]


def test_a_control_moves_by_keyboard_with_no_server(visit, site):
    page = ready(visit((site.folder / "slides" / page_of("07")).as_uri()))
    image = go_to(page, ".fnn-input button").locator(".fnn-control img")
    for keys, frame in [("++", "2-0"), ("-", "1-0"), ("--", "0-0")]:
        page.keyboard.type(keys)
        expect(image).to_have_attribute("src", re.compile(rf"/{frame}\.webp"))


def test_in_the_clinic_a_press_reveals_the_cause(visit):
    page = ready(visit(f"slides/{page_of('11')}"))
    cause = go_to(page, ".answer").get_by_text("The samples were shuffled")
    expect(cause).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(cause).to_be_visible()


def test_the_speakers_window_follows_the_deck_with_no_server(visit, site):
    page = ready(visit((site.folder / "slides" / page_of("07")).as_uri()))
    go_to(page, ".fragment")
    start = place(page)
    speaker = speakers_window(page)
    speaker.keyboard.press("PageDown")
    page.wait_for_function("Reveal.getIndices().f !== -1")
    assert place(page) == [start[0], 0], "opening the window must not move the deck"
    notes = speaker.locator(".speaker-controls-notes .value")
    go_to(page, ".notes math")
    expect(notes.locator("math").first).to_be_visible()
    page.keyboard.press("Home")
    expect(notes).to_contain_text("layer's errors")


def test_from_the_speakers_window_the_clicker_ends_a_black_screen(visit):
    page = ready(visit(f"slides/{page_of('07')}"))
    speaker = speakers_window(page)
    copy = speaker.locator("#current-slide iframe").element_handle().content_frame()
    # The deck sends each new state back to the copy. A key pressed before it arrives is undone.
    copy.evaluate(
        """addEventListener("message", ({ data }) => {
          const { method, args } = JSON.parse(data);
          if (method === "setState") window.black = args[0].paused;
        })"""
    )
    for wake in ["PageDown", "ArrowRight", "Escape"]:
        for key, black in [("b", True), (wake, False)]:
            speaker.keyboard.press(key)
            copy.wait_for_function("black => window.black === black", arg=black)
            assert page.evaluate("Reveal.isPaused()") == black
        assert place(page) == [0, -1]


def test_a_control_in_the_speakers_window_moves_the_one_in_the_hall(visit, site):
    page = ready(visit((site.folder / "slides" / page_of("07")).as_uri()))
    image = go_to(page, ".fnn-input button").locator(".fnn-control img")
    speaker = speakers_window(page)
    copy = speaker.frame_locator("#current-slide iframe").locator("section.present")
    for keys, frame in [("++", "2-0"), ("-", "1-0")]:
        speaker.keyboard.type(keys)
        expect(image).to_have_attribute("src", re.compile(rf"/{frame}\.webp"))
    copy.get_by_role("button", name="Next").click()
    expect(image).to_have_attribute("src", re.compile(r"/2-0\.webp"))
    copy.locator("input").last.fill("1")
    expect(image).to_have_attribute("src", re.compile(r"/2-1\.webp"))
    start = place(page)
    speaker.keyboard.press("PageDown")
    page.wait_for_function(f"Reveal.getIndices().h === {start[0] + 1}")


@each_lesson
def test_the_pdf_has_a_wide_page_for_each_slide(site, lesson):
    pdf = (site.folder / f"slides/{lesson.name}.pdf").read_bytes()
    slides = (site.folder / f"slides/{lesson.name}.html").read_text("utf-8").count("<section ")
    pages = re.findall(rb"/MediaBox \[0 0 (\d+) (\d+)\]", pdf)
    assert set(pages) == {(b"960", b"540")}
    assert slides <= len(pages) <= slides + 3  # a full slide goes on to a second


def prose(source, kind=None, **metadata):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}, **metadata})


def code(source, printed, kind=None, **metadata):
    outputs = [new_output("stream", text=printed)] if printed else []
    metadata["slideshow"] = {"slide_type": kind}
    return new_code_cell(source, outputs=outputs, metadata=metadata)


@pytest.fixture
def present(visit, tmp_path):
    """Open the deck of a lecturer's own lesson, which has these cells after its title."""
    from scripts.site import assets, slides

    def open_deck(*cells, width=1280, height=720):
        opening = prose("# 99 · Mine\n\n**Why?**\n\n*You need:* nothing.", "slide")
        assets.copy_shared(tmp_path)
        slides.build([Lesson("99_mine", new_notebook(cells=[opening, *cells]))], tmp_path)
        return ready(visit((tmp_path / "slides/99_mine.html").as_uri(), width, height))

    return open_deck


def test_cells_that_show_nothing_take_no_press_and_code_is_never_a_title(present):
    page = present(
        prose("## Sums\n\nOne and one?", "slide"),
        code("two = 1 + 1", "", "fragment"),
        prose("Only for the speaker.", "notes"),
        code("print(two)", "2 < 3", "fragment"),
        code("three = 3", "", "slide"),
        code("print(three)", "3", "slide"),
        code("four = 4", "", "slide", slide_title="A <b and $x$", tags=["show-code"]),
        prose("<details><summary>Why</summary>\n\nBecause.\n\n</details>"),
    )
    assert [(view["title"][:8], view["words"].split()) for view in walk(page)] == [
        ("Mine", ["Why?"]),
        ("Sums", ["One", "and", "one?"]),
        ("Sums", ["One", "and", "one?", "2", "<", "3"]),
        ("Sums", ["3"]),
        ("A <b and", ["four", "=", "4"]),
        ("A <b and", ["four", "=", "4", "Why", "Because."]),
    ]


def test_a_cited_equation_comes_with_the_press_that_cites_it(present):
    page = present(
        prose("## New\n\nBy (5.4), and not $f = (1.5)$:\n\n$$\nx = 1 \\tag{99.1}\n$$", "slide"),
        prose("So (99.1) and (5.4) give (6.4), but (98.7) is no equation.", "fragment"),
        code("x = (1.5) * 2  # (99.1)", "", "slide", slide_title="Code", tags=["show-code"]),
    )
    assert [sorted(re.findall(r"[\d.]+", "".join(v["equations"]))) for v in walk(page)] == [
        [],
        ["5.4", "99.1"],
        ["5.4", "6.4", "99.1"],
        ["99.1"],
    ]


def test_a_slide_that_is_too_full_goes_on_and_loses_nothing(present):
    lines = [f"Paragraph {n}, " + "which goes on and on, " * 6 for n in range(30)]
    wide = " + ".join(f"x_{{{n}}}" for n in range(16))
    page = present(
        prose("## Full\n\n" + "\n\n".join(lines[:20]), "slide"),
        *(prose(line, "fragment") for line in lines[20:]),
        prose(f"By (5.4):\n\n$$\n{wide}\n$$", "fragment"),
    )
    views = walk(page)
    assert faults(views, 1280, 720) == []
    ends = {view["number"]: view for view in views}.values()
    read = re.findall(r"Paragraph (\d+)", " ".join(view["words"] for view in ends))
    assert read == [str(n) for n in range(30)]
    assert [view["equations"] for view in views] == [[]] * (len(views) - 1) + [["(5.4)"]]


def test_one_huge_block_is_shrunk_to_fit_and_the_floor_notices(present):
    views = walk(present(code("", "line\n" * 40, "slide", slide_title="Long")))
    assert [fault.split(": ")[1] for fault in faults(views, 1280, 720)] == ["code too small"]


@pytest.mark.parametrize(
    ("width", "height", "sheet"),
    [
        (1024, 768, [0, 96, 1024, 672]),
        (3840, 2160, [0, 0, 3840, 2160]),
        (384, 800, [0, 292, 384, 508]),
    ],
)
def test_a_slide_is_as_large_as_the_screen_allows(present, width, height, sheet):
    page = present(prose("## One\n\nTwo.", "slide"), width=width, height=height)
    assert [view["sheet"] for view in walk(page)] == [sheet, sheet]
