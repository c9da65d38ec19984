"""The manual's tools, which are not shipped.

- `python -m docs.generate` writes the reference pages that come from the code.
- `python -m docs.build` builds the whole manual as a site, with the settings in `conf.py`.
"""
