"""What is particular to one-vs-all, the digits and image compression."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.labs.pen import DIGITS


def test_one_vs_all_draws_each_classifier_and_on_digits_its_weights(lab):
    lab.open("one-vs-all").shows(0)
    before = lab.picture("classifiers")
    assert lab.to_end().picture("classifiers") != before
    lab.preset("digits").to_end()
    expect(lab.page.locator("[data-view='weights'] canvas")).to_be_visible()
    expect(lab.page.locator("[data-view='confusion'] tbody td")).to_have_count(100)


def test_a_digit_drawn_small_in_a_corner_is_read_at_the_shown_step(lab):
    page = lab.open("digits").to_end().page
    told, box = page.locator(".reader output"), page.locator(".pad").bounding_box()
    for stroke in DIGITS[4]:
        first, *rest = [(box["x"] + 8 + 0.7 * x, box["y"] + 8 + 0.7 * y) for x, y in stroke]
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        page.mouse.up()
    expect(told).to_have_text("Yours, at step 30: read as 4")
    lab.go_to(2)
    expect(told).to_contain_text("Yours, at step 2:")
    lab.press("Clear")
    expect(told).to_contain_text("A test example of 3")
    lab.press("Next example")
    expect(told).to_contain_text("A test example of 4")


def test_a_digit_can_be_drawn_by_keyboard(lab):
    page = lab.open("digits").to_end().page
    page.locator(".pad").focus()
    for key in ["Enter", *["ArrowDown"] * 7, "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".reader output")).to_have_text("Yours, at step 30: read as 1")


def test_an_uploaded_photo_is_explored_and_saved_in_the_shown_palette(lab, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (500, 300, 3), dtype=np.uint8)).save(tmp_path / "a.png")
    page = lab.open("image-compression").press("Your own…").page
    page.locator("dialog input[type=file]").set_input_files(tmp_path / "a.png")
    lab.until("session.request.data?.id").settled().go_to(1)

    plain = lab.picture("photo")
    page.locator(".strip").press("ArrowRight")
    expect(page.locator(".palette output")).to_contain_text("% of the pixels")
    picked = lab.shows(1).picture("photo")
    wiped = lab.press("Wipe").picture("photo")
    page.locator(".wipe").fill("10")
    assert len({plain, picked, wiped, lab.picture("photo")}) == 4

    with page.expect_download() as downloading:
        lab.press("Download PNG")
    with Image.open(downloading.value.path()) as image:
        assert (image.mode, image.size) == ("P", (300, 500))
        assert image.getpalette() == np.ravel(lab.frame["state"]["palette"]).tolist()
