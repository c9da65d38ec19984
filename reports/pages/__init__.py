"""The parts of an HTML report: one file that needs no other, and runs no script.

`report.html` is the template, which a study's page extends, and `render.py` fills it in.
`curves.py` prepares what it shows of each training run, and `matrices.py` its confusion matrices.
"""
