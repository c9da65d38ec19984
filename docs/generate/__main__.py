"""Write the generated pages into `docs/reference/`."""

from docs.generate import PAGES, REFERENCE, page_text

for name in PAGES:
    (REFERENCE / name).write_text(page_text(name), encoding="utf-8")
    print(f"wrote docs/reference/{name}")
