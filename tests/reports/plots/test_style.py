from reports.plots.style import fonts_for


def test_a_character_that_the_default_font_lacks_brings_in_one_that_has_it():
    assert fonts_for("walk") == ["DejaVu Sans"]
    assert len(fonts_for("walk \N{MATHEMATICAL SCRIPT CAPITAL A}")) == 2
