import pytest
from playwright.sync_api import expect


def test_a_click_moves_the_start_and_another_surface_forgets_it(lab):
    lab.open("optimizers").click("contours", 0.8, 0.2)
    start = lab.request["params"]["initial_theta"]
    assert min(start) > 0
    assert lab.go_to(0).frame["state"]["theta"] == pytest.approx(start)
    lab.page.select_option("#data", "parabola")
    assert lab.settled().request["params"] == {}
    expect(lab.page.locator("#main-views h2")).to_have_text("Tangent")


def test_following_a_runner_shows_its_settings_and_its_maths(lab):
    page = lab.open("optimizers").page
    expect(page.locator("#param-momentum_beta")).to_be_visible()
    lab.set("follow", "qhm").set("qhm_nu", 0.2)
    expect(page.locator("#param-momentum_beta")).to_be_hidden()
    expect(page.locator("#maths")).to_contain_text("QHM")
    expect(page.locator("[data-view='standings'] tbody tr")).to_have_count(5)
