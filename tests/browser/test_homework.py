"""The exercises, and Check my numbers."""

from playwright.sync_api import expect

from tests.browser.test_own_data import choose_file
from tests.browser.test_teaching import serious_faults


def check(lab, quantity, printed):
    lab.page.get_by_label("What you computed").select_option(quantity)
    lab.page.get_by_label("What your code printed").fill(printed)
    return lab.press("Check").page.locator("dialog")


def test_an_exercise_asks_for_its_file_sets_the_handouts_values_and_finds_a_mistake(lab):
    lab.page.goto(f"{lab.server}/exercises")
    assert serious_faults(lab.page) == []
    lab.page.get_by_role("link", name="The cost at θ = (−1, 2)").click()
    choose_file(lab, "Choose ex1data1.txt", "1,2\n2,2\n4,4\n", "ex1data1.txt")
    lab.press("Open the exercise").until("session.request.data").settled()
    expect(lab.page.locator("#task")).to_contain_text("Expect cost 54.24")
    assert lab.request["params"] == {"scale": False, "iterations": 0, "initial_theta": [-1, 2]}
    expect(check(lab.press("Check my numbers"), "cost", "J = 3.6667")).to_contain_text("lacks its ½")
    expect(check(lab, "cost", "1.8333")).to_contain_text("Right, to the digits")
    assert serious_faults(lab.page) == []
    assert lab.press("Use them").settled().request["params"]["lambda"] == 10


def test_the_wrong_run_is_drawn_over_the_right_one(lab):
    link = "d.name=correlated&p.scale=false&p.iterations=30&step=0"
    theirs = lab.open("linear-regression", f"{link}&p.update=one_by_one").result["theta"]
    dialog = check(lab.open("linear-regression", link).press("Check my numbers"), "theta", str(theirs))
    expect(dialog).to_contain_text("Update them all at once")
    expect(dialog.locator(".legend")).to_contain_text("with the mistake")
