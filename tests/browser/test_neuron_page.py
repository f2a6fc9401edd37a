from playwright.sync_api import expect


def test_a_bias_typed_by_hand_breaks_the_gate_and_the_rule_mends_it(lab):
    table = lab.open("neuron").preset("and").page.locator("[data-view='truth']")
    expect(table.get_by_text("✓")).to_have_count(4)
    lab.set("bias", -3)
    expect(table.get_by_text("✗")).to_have_count(2)
    assert lab.press("Let it learn").settled().result["accuracy"] == 1


def test_a_click_chooses_the_input_of_a_nudge(lab):
    before = lab.open("neuron").preset("nudge").go_to(0).frame["state"]["z"]
    assert lab.click("inputs", 0.3, 0.6).go_to(0).frame["state"]["z"] < before - 1
