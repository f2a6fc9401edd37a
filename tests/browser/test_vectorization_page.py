from playwright.sync_api import expect


def test_clicking_a_term_goes_to_its_step(lab):
    blank = lab.open("vectorization").picture("product")
    lab.click("product", 0.33, 0.25).shows(8)
    expect(lab.page.locator("#caption")).to_contain_text("For θ₁, example 3")
    expect(lab.page.locator("[data-view='examples'] .lit")).to_have_count(2)
    assert lab.picture("product") != blank


def test_each_timed_size_gets_a_row(lab):
    lab.open("vectorization").preset("few-rows").to_end()
    expect(lab.page.locator("[data-view='timings'] tbody th")).to_have_text(["30", "10", "3", "1"])
