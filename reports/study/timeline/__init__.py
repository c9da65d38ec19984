"""What a study says of whole recordings. Its part of the page is `section.html`.

figures.py     the estimates of all classes together, and of each
recordings.py  truth above prediction for each recording, and the worst errors
alerts.py      found against false alerts, for each class
section.py     all that the page's part needs
"""
