"""The report, in headless Chromium."""

import json
import os
import shutil

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from harness import guess, mirror_task, read_lines, store_run

ODD = "</template><script>document.title='ran'</script>\"'&amp; 100%é"
OLD_PROGRAM = "background = black; grid = input; grid | turn(flip_x) | crop | at_origin"


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-background-networking disable-component-update disable-dev-shm-usage"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


class Reader:
    """What a user does with the page."""

    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def open(self, fragment="", size=(1280, 900)):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.browser.get("about:blank")
        self.browser.get(self.address + fragment)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def listed(self, button=None):
        if button:
            self.find(button).click()
        return [option.text for option in self.all("option")]

    def choose(self, id):
        next(option for option in self.all("option") if option.text[2:] == id).click()

    @property
    def task(self):
        """The open task, on which the list must agree."""
        id = self.find("option:checked").text[2:]
        assert self.find("h2").text.startswith(f"{id} ")
        return id

    def box(self, element):
        return self.browser.execute_script("return arguments[0].getBoundingClientRect().toJSON()", element)


@pytest.fixture
def run(here):
    tasks = {id: mirror_task(id) for id in ("good", "near", "overfit", ODD)}
    near = [list(row) for row in tasks["near"]["test"][0]["output"]]
    near[1][0] = 9
    guesses = {
        "good": [guess([[5]]), guess(tasks["good"]["test"][0]["output"], OLD_PROGRAM)],
        "near": [guess(near, "paint({above(coordinate(left), 10): red})", loss=0.1)],
        "overfit": [guess([[5]], "compress")],
        ODD: [guess([[5]], ODD, loss=1.0)],
    }
    here.write("tasks.json", tasks)
    store_run(here.path / "run", {id: (tasks[id], guesses[id]) for id in tasks})
    return here.path / "run"


@pytest.fixture
def reader(here, browser):
    yield Reader(browser, (here.path / "run/report.html").as_uri())
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


@pytest.fixture
def page(here, run, reader):
    assert "1 programs are shown without steps" in here.run("report", run, "tasks.json")
    reader.open()
    return reader


def change_journal(run, **changes):
    """`changes` has new fields for the lines of some ids."""
    lines = [line | changes.get(line["id"], {}) for line in read_lines(run / "results.jsonl")]
    (run / "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_the_page_filters_marks_wrong_cells_and_keeps_names_as_text(page):
    assert page.browser.title == "run: 4 tasks" and "0/4 0.00% 1/4 25.00% 1/4 25.00%" in page.find("table").text
    assert page.task == page.find(".program").text == ODD
    assert page.find("#curve .solves").get_attribute("d").count("V") == 1

    assert page.listed("#show-right") == ["✓ good"]
    assert page.listed("#show-fitted") == ["≈ overfit"]
    assert page.listed("#show-wrong") == [f"✗ {ODD}", "✗ near", "≈ overfit"]
    page.choose("near")
    assert "2x12: 1 wrong" in page.find("main").text
    lightest = """const [canvas, x] = arguments, side = canvas.height / 2;
        const {data} = canvas.getContext("2d").getImageData(x * side, side, 3, side);
        return Math.max(...data.filter((_, at) => at % 4 == 2))"""
    marked, plain = (page.browser.execute_script(lightest, page.find("canvas[data-wrong]"), x) for x in (0, 1))
    assert marked > 200 > plain

    page.find("#search").send_keys("compress")
    assert page.listed("#show-all") == ["≈ overfit"]
    assert page.listed("#show-right") == [] and page.find("main").text == "No task matches."


def test_an_old_runs_program_is_simplified_and_each_step_has_a_sentence(page):
    page.choose("good")
    assert page.all(".program")[1].text == "turn(flip_x) | crop"
    assert "#2 = crop(#1)\nCut to the box around the solid cells." in page.find("details[open]").text


def test_a_condition_is_drawn_with_room_for_its_numbers(page):
    page.choose("near")
    field, mask, _ = page.all("details canvas")
    assert "8,9,10,11" in field.get_attribute("aria-label") and page.box(field)["width"] > 12 * 18
    assert mask.get_attribute("aria-label").startswith("." * 11)


def test_a_task_has_a_link_that_survives_reload_and_back(page):
    page.open("#near")
    assert page.task == "near"
    for id in (ODD, "good"):
        page.choose(id)
        page.browser.refresh()
        assert page.task == id
    assert page.browser.current_url.endswith("report.html#good")
    for id in (ODD, "near"):
        page.browser.back()
        assert page.task == id
    page.open(f"#{ODD}")
    assert "no task" not in page.find("main").text
    page.open("#absent")
    assert "names no task" in page.find("main").text


def test_back_restores_the_search_with_its_list(page):
    page.find("#search").send_keys("o")
    found = page.listed("#show-wrong")
    page.browser.get("about:blank")
    page.browser.back()
    assert page.find("#search").get_attribute("value") == "o" and page.listed() == found and len(found) == 3
    page.find("#search").send_keys("verfit")
    page.browser.get(f"{page.address}#good")
    assert page.task == "good" and page.find("#search").get_attribute("value") == ""
    page.browser.back()
    assert page.find("#search").get_attribute("value") == "overfit" and page.listed() == ["≈ overfit"]


def test_search_ignores_case_and_keeps_the_open_task(page):
    page.choose("overfit")
    page.find("#search").send_keys("CO")
    assert page.listed() == ["✗ near", "≈ overfit"] and page.task == "overfit"
    page.press("ORD")
    assert page.task == "near"
    page.press("?", *[Keys.BACKSPACE] * 6)
    assert len(page.listed()) == 4 and page.task == "near"
    page.choose("overfit")
    page.find("#search").send_keys("zz", *[Keys.BACKSPACE] * 2)
    assert page.task == "overfit"


@pytest.mark.parametrize("place", ["#search", "#show-all", "h2", "option"])
def test_the_arrow_keys_move_through_the_list_after_any_click(page, place):
    page.find(place).click()
    page.press(Keys.DOWN, Keys.DOWN)
    assert page.task == "near"
    page.press(Keys.UP)
    assert page.task == "good"


def test_a_program_can_be_selected_and_copied_without_folding_its_steps(page):
    page.choose("overfit")
    ActionChains(page.browser).click(page.find(".program")).perform()
    assert page.all("details[open]")
    page.find(".copy").click()
    WebDriverWait(page.browser, 30).until(lambda _: page.find(".copy").text == "Copied")
    page.find("#search").send_keys(Keys.CONTROL, "v")
    assert page.find("#search").get_attribute("value") == "compress(input)"


def test_a_phone_shows_the_whole_plot(page):
    page.open(size=(390, 800))
    plot, line = page.box(page.find("#curve")), page.box(page.find(".solves"))
    assert plot["left"] <= line["left"] < line["right"] <= plot["right"] <= 390
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("size", [(1366, 768), (1366, 650), (1024, 650), (1366, 500), (390, 800)])
@pytest.mark.parametrize("shape", [(30, 30), (30, 4), (4, 30)])
def test_a_large_guess_shows_beside_the_expected_grid_without_scrolling(here, reader, size, shape):
    pair = dict.fromkeys(("input", "output"), np.ones(shape, int).tolist())
    task = here.write("large.json", document := {"train": [pair] * 3, "test": [pair]})
    store_run(here.path / "run", {"large": (document, [guess(np.full(shape, colour)) for colour in (2, 3, 1)])})
    here.run("report", "run", task)
    reader.open("#large", size)
    _, expected, first, *others = map(reader.box, reader.all(".comparison canvas"))
    assert expected["right"] < first["left"] and first["top"] < expected["top"] + 20
    assert first["width"] == pytest.approx(expected["width"], abs=1) and first["width"] >= 5 * shape[1]
    for grid in [expected, first, *others * (size[0] > 1200)]:
        assert grid["top"] >= 0 and grid["right"] <= size[0]
        assert grid["bottom"] <= size[1] or size[0] < 700


def test_the_page_says_what_it_means(here, run, reader):
    change_journal(run, near={"stopped": "seconds", "seconds": 2.25})
    here.run("report", run, "tasks.json")
    reader.open("#overfit")
    assert "solved" not in reader.find("h2").text and "3.00 s in all" in reader.find("header").text
    assert [caption.text.split()[0] for caption in reader.all(".comparison figcaption")[:2]] == ["input", "expected"]
    reader.choose("near")
    assert "ran out of time" in reader.find("h2").text
    reader.find("#help").click()
    assert reader.box(reader.find("#legend"))["top"] < 900
    assert {"a dot", "a white frame", "bits", "loss"} <= {word.text for word in reader.all("#legend dt")}


def test_a_set_without_answers_gets_a_report_without_a_score(here, run, reader):
    here.write("hidden.json", {"good": mirror_task("good", answers=False), "new": mirror_task("new")})
    assert "holds 1 of the 2 tasks" in here.run("report", run, "hidden.json")
    reader.open()
    assert "there is no score" in reader.find("header").text and "no answer known" in reader.find("h2").text
    captions = [caption.text for caption in reader.all(".comparison figcaption")]
    assert captions == ["input 2x12", "guess 1, 1x1", "guess 2, 2x12", "fallback 2x12"]


def test_a_failed_search_shows_its_cause_and_its_fallbacks(here, reader):
    store_run(here.path / "run", {"a": (mirror_task("a"), [])})
    change_journal(here.path / "run", a={"stopped": "failed", "error": "the worker died <b>"})
    here.run("report", "run", here.write("a.json", mirror_task("a")))
    reader.open()
    assert "✗ wrong" in reader.find("h2").text and "the search failed: the worker died <b>" in reader.find("h2").text
    assert reader.find(".comparison").text.count("fallback") == 3 and not reader.all(".program")


def test_the_report_is_not_written_over_another_kind_of_file(here, run):
    before = (run / "results.jsonl").read_text()
    assert "must end in .html" in here.run("report", run, "tasks.json", "--out", run / "results.jsonl", status=2)
    assert (run / "results.jsonl").read_text() == before


def test_a_task_shows_how_its_score_fell_and_what_found_each_guess(here, run, reader):
    falls = [(0.0, 900, "images"), (0.02, 90, "cell rules"), (0.2, 0, ODD)]
    curve = [dict(zip(("seconds", "bits", "finder"), each, strict=True)) for each in falls]
    [[first, second, fallback]] = next(line for line in read_lines(run / "results.jsonl"))["guesses"]
    guesses = [first | {"finder": ODD, "found_at": 0.2}, second | {"finder": "cell rules", "found_at": 0.02}, fallback]
    change_journal(run, good={"improvements": curve, "guesses": [guesses]})
    here.run("report", run, "tasks.json")
    reader.open("#good", (390, 800))
    finders = [each.text for each in reader.all("section .finder")]
    assert finders == [f"found by {ODD}, at 0.20 s", "found by cell rules, at 20 ms"]
    assert reader.find(".falling figcaption").text.endswith(f"0 bits, found by {ODD}, at 0.20 s")
    plot, dots = reader.box(reader.find(".falling svg")), [reader.box(dot) for dot in reader.all(".falling circle")]
    assert 0 <= plot["left"] < dots[0]["left"] < dots[1]["left"] < dots[2]["left"] < plot["right"] <= 390
    assert plot["top"] < dots[0]["top"] < dots[1]["top"] < dots[2]["top"] < plot["bottom"]
    assert reader.browser.title == "run: 4 tasks"

    reader.choose("near")
    assert not reader.all(".falling, .finder")
    reader.find("#search").send_keys("Found by cell")
    assert reader.listed() == ["✓ good"]
    reader.find("#search").send_keys(*[Keys.BACKSPACE] * 13, "rules")
    assert reader.listed() == []
