"""Pinned runs and sweeps."""

import pytest
from playwright.sync_api import expect

from tests.running import result_of

LINEAR = "linear-regression"
LINE = {"data": {"name": "line"}, "iterations": 40}
LINK = "d.name=line&p.iterations=40&p.alpha=0.01&step=0"


def loaded(lab, count):
    return lab.until(f"player.runs.length === {count} && player.runs.every(run => run.end)").painted()


def test_a_pinned_run_plays_beside_the_live_one_and_is_in_the_link(lab):
    alone = lab.open(LINEAR, LINK).go_to(9).picture("cost")
    lab.press("Compare").press("Pin this run").set("alpha", 0.2)
    loaded(lab, 2).go_to(9)
    expect(lab.page.locator(".banner b")).to_have_text(["Now: α = 0.2", "Pinned: α = 0.01"])
    assert lab.value("player.runs.map(run => run.frameAt(player.time).state.theta)") == [
        result_of(LINEAR, data=LINE["data"], alpha=alpha, iterations=9)["theta"] for alpha in (0.2, 0.01)
    ]
    assert lab.picture("cost") != alone
    live, pinned = (pane.bounding_box() for pane in lab.page.locator("#main-views .pane").all())
    assert (live["y"], live["x"] < pinned["x"]) == (pinned["y"], True)

    lab.page.wait_for_url("**step=9")
    loaded(lab.open(LINEAR, lab.page.url.split("#v=1&")[1]), 2).press("Remove Pinned: α = 0.01")
    expect(lab.page.locator("#main-views .pane")).to_have_count(1)
    lab.page.go_back()
    expect(lab.page.locator("#main-views .pane")).to_have_count(2)


def test_a_sweep_makes_small_multiples_and_plots_the_final_metric(lab):
    lab.open(LINEAR, LINK).press("Compare").page.get_by_label("Values").fill("0.003, 0.1, 5")
    loaded(lab.press("Sweep"), 4)
    expect(lab.page.locator(".banner").last).to_contain_text("diverged")
    expect(lab.page.locator("[data-view=sweep] h2")).to_have_text("Final cost")
    plotted = lab.page.evaluate(
        """async () => { const {Pane} = await import(document.querySelector("[href$='stage.js']").href);
            return [...Pane.all].find(pane => pane.spec?.id === "sweep").spec.layers.at(-1) }"""
    )
    assert plotted["x"] == [0.003, 0.1]
    assert plotted["y"] == pytest.approx([result_of(LINEAR, **LINE, alpha=alpha)["cost"] for alpha in plotted["x"]])


def test_the_seed_can_be_swept_and_the_sweep_follows_the_settings(lab):
    loaded(lab.open("kmeans", 'd.name=blobs&p.restarts=1&sweep={"param":"seed","values":[1,2]}&step=0'), 3).set("k", 4)
    lab.until("player.runs.every(run => run.end?.result.centroids.length === 4)")
    expect(lab.page.locator(".banner b")).to_have_text(["Now: seed 0", "seed 1", "seed 2"])


def test_a_sweep_waits_for_the_end_of_a_drag_even_when_runs_are_slow(lab):
    lab.open(LINEAR, f'{LINK}&sweep={{"param":"seed","values":[1]}}').runs_seem_to_take(1000).set("lambda", 0.1)
    loaded(lab, 2).to_end().hold("Regularisation", 1).settled()
    assert lab.value("player.runs.map(run => run.request.params.lambda)") == [1000, 0.1]
    lab.page.mouse.up()
    lab.until("player.runs[1].request.params.lambda === 1000")


def test_with_nothing_held_out_runs_are_scored_on_the_training_set(lab):
    loaded(lab.open("recommender", 'p.test_share=0&sweep={"param":"seed","values":[1]}&step=0'), 2)
    assert lab.result["test_rmse"] is None
    expect(lab.page.locator(".banner small").first).to_have_text(f"final RMSE {lab.result['rmse']:#.4g}")
    expect(lab.page.locator("[data-view=sweep] h2")).to_have_text("Final RMSE")
