"""What a table says of a network that did not fit its training clips."""

from tests.reports.cells import make_cell, measure, scored_trial, trained, write_table


def test_a_figure_is_marked_if_any_of_its_networks_did_not_fit(tmp_path):
    trial = scored_trial(tmp_path / "scores", "0123", "aaab")
    good = trained(trial, tmp_path / "good", label=75)
    poor = trained(trial, tmp_path / "poor", label=74)

    fitted = write_table(tmp_path, make_cell([good, good], min_fit=0.5))
    assert fitted.rows[0]["source"] == "measured"
    assert "†" not in fitted.markdown

    marked = write_table(tmp_path, make_cell([good, poor], min_fit=0.5))
    assert marked.rows[0]["value"] == "100.0000"
    assert marked.rows[0]["source"] == (
        "measured, but the network did not fit (74% right on its training clips, chance 50%)"
    )
    assert ["Net", "100.0 ± 0.0†"] in marked.cells
    assert "† The network did not fit its training clips. Net, p → q: 74% right" in marked.markdown
    assert "†" not in marked.latex


def test_a_bar_of_zero_marks_not_even_a_network_below_chance(tmp_path):
    trial = trained(scored_trial(tmp_path / "scores", "0123", "aaab"), tmp_path / "run", label=10)
    assert measure(make_cell([trial], min_fit=0)).underfit is None


def test_an_attacker_that_did_not_fit_gets_no_figure(tmp_path):
    trial = scored_trial(tmp_path / "scores", "0123", "xxxx", target="who")
    weak = trained(trial, tmp_path / "weak", who=50, other=100)
    attack = make_cell([weak], targets=["who"], metrics=["macro_f1"], min_fit=0.5)

    written = write_table(tmp_path, attack)
    (row,) = written.rows
    assert row["value"] == row["std"] == row["n"] == ""
    assert row["source"].startswith("unavailable: the attacker did not fit (50% right")
    assert row["source"].endswith("its score of 33.3 is no evidence of privacy")
    assert ["Net", "n/a†"] in written.cells
    assert "33.3" not in written.markdown

    # A control has nothing to learn.
    control = attack.model_copy(update={"shuffled": True})
    assert write_table(tmp_path, control).rows[0]["value"] == "33.3333"
