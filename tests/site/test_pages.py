"""Every page, as a visitor meets it: on a phone and a laptop, light and dark, and on paper."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import nbformat
import pytest

from tests.site.visitor import Box, each_lesson, expect, page_of

SERIOUS = """async (within) => {
    const { violations } = await axe.run(within, { resultTypes: ["violations"] });
    return violations
        .filter((found) => ["serious", "critical"].includes(found.impact))
        .map((found) => `${found.id}: ${found.nodes.slice(0, 3).map((node) => node.html)}`);
}"""
TOO_WIDE = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
OVERPRINTED = """[...document.querySelectorAll("article .katex-tag")].filter((tag) => {
    const own = tag.lastElementChild.getBoundingClientRect();
    return [...tag.parentElement.querySelectorAll(":scope > .katex-base")].some((part) => {
        const box = part.getBoundingClientRect();
        return box.right > own.left + 1 && box.bottom > own.top + 3 && box.top < own.bottom;
    });
}).map((tag) => tag.textContent)"""
# The two corners differ in both width and colours, so that together they try each of the four.
SCREENS = {"laptop, light": (1280, "light"), "phone, dark": (390, "dark")}


def serious_faults(page, formulas=False):
    """Formulas are most of a page's elements, and all alike, so one test alone looks into them."""
    from scripts.site import assets

    page.add_script_tag(path=assets.package("axe-core") / "axe.min.js")
    return page.evaluate(SERIOUS, {"exclude": [] if formulas else [".katex"]})


@each_lesson
def test_a_lesson_reads_well_and_its_controls_move(visit, lesson):
    # axe takes some seconds on a long page, so the lessons take the two screens in turn.
    width, colours = list(SCREENS.values())[int(lesson.name[:2]) % 2]
    page = visit(f"{lesson.name}.html", width, color_scheme=colours)
    page.evaluate("document.fonts.ready")
    assert serious_faults(page) == []
    for width, _ in SCREENS.values():
        page.set_viewport_size({"width": width, "height": 720})
        page.evaluate("new Promise(requestAnimationFrame)")
        assert page.evaluate(TOO_WIDE) == 0 and page.evaluate(OVERPRINTED) == []
    assert page.locator("article img:not([alt]), article img[alt='']").count() == 0
    assert not re.search(
        r"\$|\\frac|\\mathbf", " ".join(page.locator("article p").all_inner_texts())
    )

    controls = page.locator(".fnn-control").all()
    assert len(controls) == len(lesson.controls)
    for control in controls:
        for field in control.locator("input, select").all():
            before = control.locator("img").get_attribute("src")
            is_switch = field.get_attribute("type") == "checkbox"
            field.press("Space" if is_switch else "End" if field.input_value() == "0" else "Home")
            if field.evaluate("field => field.tagName") == "SELECT":
                field.press("End")
            expect(control.locator("img")).not_to_have_attribute("src", before)
        expect(control).not_to_contain_class("fnn-missing")


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("path", ["index.html", "docs/reference.html", "docs/glossary.html"])
def test_the_other_pages_read_well(visit, path, screen):
    width, colours = SCREENS[screen]
    page = visit(path, width, color_scheme=colours)
    page.evaluate("document.fonts.ready")
    assert page.evaluate(TOO_WIDE) == 0 and serious_faults(page) == []


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_open_folds_formulas_and_replies_have_no_serious_fault(visit, colours):
    page = visit(page_of("05"), color_scheme=colours)
    Box(page, "output_error").check("print(1)\ndef output_error(S, y):  # wrong\n    return 'S'")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    expect(page.locator(".fnn-key .katex").first).to_be_visible()
    assert serious_faults(page, formulas=True) == []


class Addresses(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.ids = set(), {""}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.links |= {value for name, value in attributes if name in ("href", "src")}
        self.ids |= {value for name, value in attributes if name == "id"}


def test_every_link_leads_somewhere_from_any_sub_path(site):
    paths = [p for p in site.folder.rglob("*.html") if p.parent.name not in ("problems", "slides")]
    pages = {path: Addresses(path) for path in paths}
    unbuilt = {path for path in paths if "This page is not built yet" in path.read_text("utf-8")}
    broken = []
    for path, page in pages.items():
        for link in map(urlsplit, page.links):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            found = target.is_file() and target.is_relative_to(site.folder)
            if found and target in pages and target not in unbuilt:
                found = unquote(link.fragment) in pages[target].ids
            broken += [f"{path.name}: {link.geturl()}"] * (not link.scheme and not found)
    assert broken == []


def test_a_cited_equation_shows_itself_and_is_a_link(visit):
    page = visit(page_of("07"))
    link = page.locator("article a.fnn-cited", has_text="(7.4)").first
    link.focus()
    expect(page.locator(".fnn-preview")).to_contain_text("ReLU")
    link.press("Enter")
    expect(page.locator(".fnn-maths:target")).to_contain_text("(7.4)")
    expect(page.locator(".fnn-maths:target")).to_be_in_viewport()


def test_the_list_of_sections_closes_when_one_is_chosen(visit):
    page = visit(page_of("07"), 390, has_touch=True, is_mobile=True)
    page.get_by_role("button", name="On this page").first.tap()
    page.locator(".toc-tree").get_by_role("link", name="The result").tap()
    expect(page.locator(".toc-drawer")).to_be_hidden()


def test_a_tapped_citation_leaves_no_card_to_come_back_to(visit):
    page = visit(page_of("07"), 390, has_touch=True, is_mobile=True)
    link, card = page.locator("a.fnn-cited", has_text="(6.4)").first, page.locator(".fnn-preview")
    link.focus()  # which fetches the equations, so that the next card would show at once
    expect(card).to_be_visible()
    link.press("Escape")
    link.blur()
    page.route("**/06_*", lambda route: route.fulfill(status=204))  # stay, as if by Back
    with page.expect_response("**/06_*"):
        link.tap()
    assert card.is_hidden()


def test_a_search_result_quotes_the_lesson_and_not_its_folds(visit):
    page_of("12")
    found = visit("search.html?q=Adam").locator("ul.search li", has_text="12 · From 87%").first
    expect(found.locator(".context")).to_contain_text("Adam")
    assert "import" not in found.inner_text()


def test_on_a_phone_the_menu_and_the_search_work_by_keyboard(visit):
    page_of("07")
    page = visit("index.html", 390)
    for key in ("Tab", "Tab", "Enter", "Tab"):  # past "Skip to content", to the menu, to the search
        page.keyboard.press(key)
    page.keyboard.type("Hadamard\n")
    found = page.locator("ul.search li", has_text="Backpropagation through ReLU").first
    expect(found.locator(".context")).to_contain_text("Hadamard")
    assert "\\" not in found.inner_text()


def test_a_control_loads_on_demand_and_follows_the_drag(visit):
    page, requests = visit(page_of("07")), []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    assert not any("/frames/" in url for url in requests)
    control = page.locator(".fnn-control").first
    control.get_by_role("button", name="Next").click()
    expect(control.locator("img")).to_have_attribute("alt", re.compile("stage: 1, sample: 0"))
    slider = control.get_by_label("stage").first.bounding_box()
    page.mouse.move(slider["x"] + 8, middle := slider["y"] + slider["height"] / 2)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"], middle, steps=4)
    expect(control.locator("img")).to_have_attribute("alt", re.compile("stage: 9, sample: 0"))


def test_a_printed_lesson_keeps_the_tasks_and_leaves_out_the_solutions(visit):
    page = visit(page_of("07"), color_scheme="dark")
    page.emulate_media(media="print")
    printed = page.locator("body").inner_text()
    assert "Exercise 2" in printed and "def hidden_error" in printed
    assert not any(text in printed for text in ("Hint 1", "Solution", "Start again", "Search"))
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


@each_lesson
def test_a_lesson_has_its_upload_copy_and_its_handout(site, lesson):
    copy = nbformat.read(site.folder / "upload" / lesson.file_name, as_version=4)
    assert [cell.id for cell in copy.cells] == ["fnn-core", *(cell.id for cell in lesson.cells)]
    handout = (site.folder / "handouts" / f"{lesson.name}.pdf").read_bytes()
    assert handout.startswith(b"%PDF") and len(re.findall(rb"/Type /Page\b", handout)) > 2
