"""The report, in headless Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from harness import guess, mirror_task, store_run

ODD = "</template><script>document.title='ran'</script>\"'&amp;"


@pytest.fixture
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
        chrome.set_window_size(1280, 900)
        yield chrome


@pytest.fixture
def run(here):
    tasks = {id: mirror_task(id) for id in ("good", "near", "overfit", ODD)}
    near = [list(row) for row in tasks["near"]["test"][0]["output"]]
    near[1][0] = 9
    guesses = {
        "good": [guess([[5]]), guess(tasks["good"]["test"][0]["output"], "turn(flip_x) | crop")],
        "near": [guess(near, loss=0.1)],
        "overfit": [guess([[5]], "compress")],
        ODD: [guess([[5]], ODD, loss=1.0)],
    }
    here.write("tasks.json", tasks)
    store_run(here.path / "run", {id: (tasks[id], guesses[id]) for id in tasks})
    return here.path / "run"


def test_the_page_filters_draws_marks_wrong_cells_and_keeps_names_as_text(here, run, browser):
    def find(selector):
        return browser.find_element(By.CSS_SELECTOR, selector)

    def listed(button):
        find(button).click()
        return [option.text for option in browser.find_elements(By.TAG_NAME, "option")]

    assert "1 programs are shown without steps" in here.run("report", run, "tasks.json")
    browser.get((run / "report.html").as_uri())
    assert browser.title == "run: 4 tasks" and "0/4 0.00% 1/4 25.00% 1/4 25.00%" in find("table").text
    assert find("h2").text.startswith(ODD) and find("summary code").text == ODD
    assert find("#curve .solves").get_attribute("d").count("V") == 1

    assert listed("#show-right") == ["✓ good"]
    assert "#1 = turn(input, flip_x)" in find("main").text and "#2 = crop(#1)" in find("main").text
    assert listed("#show-fitted") == ["≈ overfit"]
    assert listed("#show-wrong") == [f"✗ {ODD}", "✗ near", "≈ overfit"]
    find("select").send_keys(Keys.DOWN)
    assert "2x12: 1 wrong" in find("main").text
    lightest = """const [canvas, x] = arguments, side = canvas.height / 2;
        const {data} = canvas.getContext("2d").getImageData(x * side, side, 3, side);
        return Math.max(...data.filter((_, at) => at % 4 == 2))"""
    marked, plain = (browser.execute_script(lightest, find("canvas[data-wrong]"), x) for x in (0, 1))
    assert marked > 200 > plain

    find("#search").send_keys("compress")
    assert listed("#show-all") == ["≈ overfit"]
    assert listed("#show-right") == [] and find("main").text == "No task matches."
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_a_set_without_answers_gets_a_report_without_a_score(here, run):
    here.write("hidden.json", {"good": mirror_task("good", answers=False), "new": mirror_task("new")})
    assert "holds 1 of the 2 tasks" in here.run("report", run, "hidden.json", "--out", "page.html")
    page = (here.path / "page.html").read_text()
    assert "there is no score" in page and "no answer known" in page


def test_the_report_is_not_written_over_another_kind_of_file(here, run):
    before = (run / "results.jsonl").read_text()
    assert "must end in .html" in here.run("report", run, "tasks.json", "--out", run / "results.jsonl", status=2)
    assert (run / "results.jsonl").read_text() == before
