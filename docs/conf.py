"""Sphinx's settings for the site, which `python -m docs.build` builds."""

project = "motionlab"
root_doc = "README"
extensions = ["myst_parser"]

myst_heading_anchors = 6  # every heading has the anchor that GitHub gives it
smartquotes = False  # they would turn the two hyphens of an option into a dash
suppress_warnings = ["misc.highlighting_failure"]  # code such as `csv` is shown without colours

html_theme = "furo"
html_title = project
html_copy_source = False
html_show_copyright = False
html_use_index = False
