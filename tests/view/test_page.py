"""The page as a whole, in Chromium."""

import pytest
from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=alert(1)><!--<script>&amp;\"'`${x}"
CARDS = "[role=tabpanel]:not([hidden]) .card"


def tabs_of(page):
    for tab in page.get_by_role("tab").all():
        tab.dispatch_event("click")
        yield page.locator(f"#{tab.get_attribute('aria-controls')}")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_view_draws_within_the_screen(open_page, samples, formula, training, width, scheme):
    records = [*samples.all("Aromi" * 30), formula]
    page = open_page(records, models=[training], width=width, scheme=scheme)
    assert page.get_by_role("tab").count() == 10
    for panel in tabs_of(page):
        expect(panel.locator(".card").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_markup_stays_text(open_page, samples):
    unreadable = {"facts": MARKUP}, {"image": MARKUP, "output": ""}
    page = open_page([*samples.all(MARKUP), *unreadable], title=MARKUP)
    assert page.title().startswith(MARKUP)
    expect(page.locator("h1")).to_have_text(MARKUP)
    for panel in tabs_of(page):
        for button in panel.locator("button.bar, .switch button").all():
            button.dispatch_event("click")
        assert MARKUP in panel.text_content()
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 3


def test_search_and_filters_combine_and_escape_clears_them(open_page, samples):
    page = open_page(
        [
            samples.segmented("Aromi"),
            samples.segmented("Zizzi"),
            samples.segmented("Zizzi Two", omitted=[]),
        ]
    )
    numbers = page.locator(f"{CARDS} .number")
    page.keyboard.type("/zizzi SERVES")
    expect(numbers).to_have_text(["2"])
    page.get_by_role("searchbox").fill("zizzi")
    expect(numbers).to_have_text(["2", "3"])
    page.get_by_role("button", name="omits a field").click()
    expect(numbers).to_have_text(["2"])
    expect(page.locator(".status")).to_have_text("1 of 3")
    page.keyboard.press("Escape")
    expect(numbers).to_have_text(["1", "2", "3"])


def test_the_keyboard_reaches_cards_phrases_and_tabs(open_page, samples):
    page = open_page([samples.segmented(f"Pub {n}") for n in range(1, 41)])
    page.keyboard.type("j" * 21 + "k")
    expect(page.locator(".card:focus .number")).to_have_text("20")
    expect(page.locator(".card:focus")).to_be_in_viewport()
    page.keyboard.press("ArrowRight")
    expect(page.locator("tr.lit .value")).to_have_text("Pub 20")
    page.keyboard.press("ArrowRight")
    expect(page.locator("tr.lit .value")).to_have_text("Thai")
    page.keyboard.type("2?")
    expect(page.locator("#panel-templates")).to_be_visible()
    expect(page.locator("#keys")).to_be_visible()


def test_the_theme_follows_the_system_until_it_is_switched(open_page, samples):
    page = open_page([samples.segmented()], scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 20, 24)")
    page.keyboard.press("t")
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 244, 239)")


def test_a_long_list_draws_only_what_is_near_and_can_reach_its_end(open_page, samples):
    page = open_page([samples.segmented(f"Pub {n}") for n in range(1, 10_001)])
    page.locator(".chunk").last.scroll_into_view_if_needed()
    expect(page.locator(".card").last).to_contain_text("Pub 10000")
    assert page.locator(".card").count() < 60
    page.get_by_role("searchbox").fill("pub 5432")
    expect(page.locator(".card .number")).to_have_text(["5432"])


def test_the_page_says_what_it_left_out(open_page, samples):
    page = open_page([samples.segmented()] * 5, limit=2)
    expect(page.locator(".notice")).to_contain_text("first 2 of 5 records and leaves out 3")
    expect(page.locator(CARDS)).to_have_count(2)


@pytest.mark.parametrize(
    ("words", "direction"), [(" مطعم على النيل", "rtl"), ("是一家餐厅", "ltr")]
)
def test_text_runs_in_its_own_direction_even_after_a_latin_name(
    open_page, samples, words, direction
):
    segments = [{"text": "Aromi", "field": "name"}, {"text": words, "field": None}]
    page = open_page([samples.traced("Aromi", words), {"segments": segments}])
    for tab, parts in (("1", ".output-text .token"), ("2", ".phrase")):
        page.keyboard.press(tab)
        first, second = page.locator(parts).all()
        expect(second).to_have_text(words)
        assert (first.bounding_box()["x"] > second.bounding_box()["x"]) == (direction == "rtl")
