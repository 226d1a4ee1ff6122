"""What each view shows and does, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

SIGN = "(element, pseudo) => getComputedStyle(element, pseudo).content"


def test_a_phrase_and_its_cell_light_each_other(open_page, samples):
    page = open_page([samples.segmented()])
    page.locator(".sentence").select_text()
    assert page.evaluate("getSelection().toString()") == "Aromi serves Thai."
    page.locator(".phrase", has_text="Thai").hover()
    expect(page.locator("tr.lit")).to_have_text(["foodThai"])
    page.locator("tr", has_text="Aromi").hover()
    expect(page.locator(".phrase.lit")).to_have_text(["Aromi"])


def test_colour_is_never_the_only_signal(open_page, samples):
    page = open_page([samples.checked(), samples.segmented()])
    underlines = page.locator(".card .fact").evaluate_all(
        "facts => facts.map(fact => getComputedStyle(fact).textDecorationStyle)"
    )
    assert underlines == ["solid", "wavy", "dotted"]
    signs = [cell.evaluate(SIGN, "::after") for cell in page.locator(".value").all()]
    assert signs == ['"✓"', '"✗"', '"omitted"']
    page.keyboard.press("2")
    labels = [phrase.evaluate(SIGN, "::after") for phrase in page.locator(".field").all()]
    assert labels == ['"name"', '"food"']


def test_a_template_leads_to_its_texts(open_page, samples):
    page = open_page(
        [samples.segmented(name, id) for name, id in zip("ABC", (7, 8, 8), strict=True)]
    )
    page.get_by_role("tab", name="Templates").click()
    expect(page.locator("#panel-templates .number")).to_have_text(["8", "7"])
    page.get_by_role("button", name="2 texts").click()
    expect(page.locator(".sentence")).to_have_text(["B serves Thai.", "C serves Thai."])


def test_false_facts_come_first_with_the_tables_value(open_page, samples):
    page = open_page([samples.checked(said="Thai"), samples.checked("😀 Pub", said="Greek")])
    expect(page.locator(".card .number")).to_have_text(["2", "1"])
    expect(page.locator(".card .fact.false")).to_have_text("Greek")
    expect(page.locator(".fact.false + .correction")).to_have_text("table: Thai")
    page.get_by_role("combobox").select_option("Input order")
    expect(page.locator(".card .number")).to_have_text(["1", "2"])


def test_pointing_finds_a_cell_deep_in_a_large_table(open_page):
    table = [[f"Player {n}", f"STAT{k}", n * 100 + k] for n in range(40) for k in range(30)]
    fact = {"entity": "Player 38", "field": "STAT28", "value": "1", "start": 0, "end": 1}
    page = open_page([{"table": table, "output": "1", "facts": [fact | {"supported": False}]}])
    page.locator(".card .fact").hover()
    expect(page.locator("td.lit")).to_have_text("3828")
    expect(page.locator("td.lit")).to_be_in_viewport()


def test_a_planned_sentence_lights_its_cells(open_page):
    table = [["Ann", "PTS", "12"], ["Ann", "AST", "3"], ["Bob", "PTS", "9"]]
    plan = [table[2:], table[:2]]
    page = open_page([{"table": table, "plan": plan, "output": "Bob had 9. Ann had 12 and 3."}])
    page.locator("li", has_text="Ann had").hover()
    expect(page.locator("tr.lit .value")).to_have_text(["12", "3"])


def test_a_trace_follows_the_token_that_is_pointed_at(open_page, samples):
    page = open_page([samples.traced()])
    attended, choices = page.locator(".attended .bar"), page.locator(".choices .bar")
    expect(choices).to_have_text(["sleeps60%", "naps39%"])  # the least sure token
    expect(attended).to_have_text(["schläft80%", "Tom20%"])
    expect(page.locator(".ribbons path")).to_have_count(4)
    page.locator(".output-text .token").first.hover()
    expect(attended).to_have_text(["Tom90%", "schläft10%"])
    expect(page.locator(".bar.copied")).to_have_text("copy75%")
    page.locator(".source-text .token").last.hover()
    expect(attended).to_have_text(["sleeps80%", "Tom10%"])


def test_an_alternative_or_a_pruned_branch_gives_the_record_to_run(open_page, samples):
    page = open_page([samples.traced()])
    again = {"id": 12.5, "text": "Tom schläft"}
    page.get_by_role("button", name="naps").press("Enter")
    assert json.loads(page.locator(".what-if pre").text_content()) == again | {"prefix": "Tom naps"}
    page.locator(".tree .branch.pruned").click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save").click()
    assert json.loads(saving.value.path().read_bytes()) == again | {"prefix": "He dozes"}


def test_two_runs_of_one_input_stand_side_by_side(open_page, samples):
    runs = [samples.traced(), samples.traced("Ann"), samples.traced(verb=" snores")]
    page = open_page(runs)
    expect(page.locator(".run .changed")).to_have_text(["sleeps", "snores"])
    left, right = (run.bounding_box() for run in page.locator(".run").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    page.locator(".run").last.click()
    expect(page.locator(".output-text").first).to_have_text("Tom snores")


def test_the_matrix_and_the_neighbours(open_page, samples):
    page = open_page([samples.traced()])
    page.get_by_role("button", name="Attention").click()
    areas = [float(s.get_attribute("width")) ** 2 for s in page.locator(".matrix .weight").all()]
    assert [area / sum(areas[:2]) for area in areas] == pytest.approx([0.9, 0.1, 0.2, 0.8])
    page.get_by_role("button", name="Neighbours").click()
    expect(page.locator(".examples-near mark")).to_have_text("naps")
    expect(page.locator(".states .point.lit")).to_have_text("sleeps")


def test_attention_lies_over_the_right_part_of_an_image(open_page, formula):
    page = open_page([formula])
    image, patch = (page.locator(part).bounding_box() for part in ("img", ".heaviest"))
    across = (patch["x"] + patch["width"] / 2 - image["x"]) / image["width"]
    down = (patch["y"] + patch["height"] / 2 - image["y"]) / image["height"]
    assert (across, down) == pytest.approx((0.8, 0.25), abs=0.01)
    assert page.locator("img").evaluate("image => image.naturalWidth") == 100


def test_pointing_at_a_summary_scrolls_its_document(open_page, samples):
    page = open_page([samples.summarised()])
    marks = page.locator(".document mark")
    expect(marks).to_have_text(["Aromi opened.", "It closed."])
    expect(marks.last).not_to_be_in_viewport()
    page.locator(".summary li").last.hover()
    expect(marks.last).to_be_in_viewport()


def test_an_answer_is_marked_in_its_own_passage(open_page, samples):
    page = open_page([samples.answered()])
    expect(page.locator(".passage").last.locator("mark")).to_have_text("Aromi")
    expect(page.locator(".passage mark")).to_have_count(1)


def test_training_curves_give_their_values(open_page, training):
    page = open_page([], models=[training])
    expect(page.locator(".readout b")).to_have_text(["100", "2.000", "2.500", "1.0e-3"])
    page.locator(".chart circle").first.hover()
    expect(page.locator(".readout b")).to_have_text(["50", "4.000", "4.250", "3.0e-3"])
