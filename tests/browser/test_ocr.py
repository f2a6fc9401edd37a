"""The pages of photo OCR, data synthesis and ceiling analysis."""

from playwright.sync_api import expect


def test_typed_signs_are_read_and_a_probe_follows_the_pointer_and_the_keys(lab):
    page = lab.open("photo-ocr").page
    before = lab.picture("photo")
    assert lab.go_to(20).picture("photo") != before
    lab.set("text", "hello <b>/ bus 42").to_end()
    expect(page.locator("[data-view=read] tbody")).to_contain_text("BUS 42BUS 42")
    expect(page.locator("[data-view=read] b")).to_have_count(0)

    step = lab.frame["step"]
    x, y = lab.click("photo", 0.5, 0.3).request["params"]["probe"]
    assert abs(x - 320) < 3
    expect(page.locator("[data-view=probe] canvas")).to_be_visible()
    page.locator(".toolbar").get_by_role("button", name="Probe").press("ArrowRight")
    assert lab.settled().shows(step).request["params"]["probe"] == [x + 12, y]
    page.keyboard.press("Enter")
    assert "probe" not in lab.settled().request["params"]


def test_a_sound_is_drawn_plays_and_follows_the_noise_level(lab):
    page = lab.open("data-synthesis").press("Sound").page
    play = page.get_by_role("button", name="Play: In a crowd")
    expect(play).to_be_visible()
    before = lab.picture("sound")
    with page.expect_response("**/actions/sounds"):
        page.locator("#snr").fill("-5")
        page.locator("#snr").blur()
    page.wait_for_function("old => document.querySelector('[data-view=sound] canvas').toDataURL() !== old", arg=before)

    page.evaluate(
        """() => { const { play } = HTMLMediaElement.prototype;
        HTMLMediaElement.prototype.play = function () { window.heard = this; return play.call(this); }; }"""
    )
    play.click()
    page.wait_for_function("() => window.heard?.ended && window.heard.duration > 1")
    expect(play).to_have_attribute("aria-pressed", "false")


def test_a_user_types_a_pipeline_of_their_own(lab):
    page = lab.open("ceiling-analysis").preset("course").page
    page.get_by_label("Name of stage 2").fill("<b>Parser")
    page.keyboard.press("Tab")
    lab.settled()
    expect(page.get_by_label("Accuracy with stage 2 perfect")).to_be_focused()
    page.get_by_label("Accuracy with stage 2 perfect").fill("99%")
    page.get_by_label("Accuracy as it is, in").fill("88")
    page.keyboard.press("Enter")
    assert lab.settled().result["best"] == "<b>Parser"
    expect(page.locator("[data-view=table]")).to_contain_text("<b>Parser99%+10.0")

    page.get_by_label("Accuracy as it is, in").fill("180")
    page.keyboard.press("Enter")
    assert lab.press("Remove stage 1").settled().press("Add a stage").settled().result["accuracies"] == [
        0.88,
        0.99,
        1,
        1,
    ]
