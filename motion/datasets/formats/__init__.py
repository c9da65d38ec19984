"""The formats in which datasets come. Each has a file here, and is found by itself.

- A lab's own footage: `clips_csv.py` and `class_folders.py`.
- Annotation tools' files: `boris.py`, `elan.py` and `label_studio.py`.
- Publishers' lists: `ucf101.py`, `hmdb51.py`, `kinetics.py`, `something.py`, `tc_clip.py`
  and `trx.py`.
- The demo's generated footage: `synthetic.py`.
- A ready store, which stands in for the videos of any of these: `store.py`.

`base.py` has their interface, `Format`. `recognition.py` tells a download from class folders.

To add a format, write one file here, with a class that has a `name`. Config then takes
`format: NAME`, and the commands recognise its files. Begin with one of these:

- **A list of a lab's labelled videos or intervals**: subclass `TableFormat` of `tabular.py`. Write
  `recognises`, which looks at a file or a folder, and `read_rows`, which yields each interval's
  video, label and times. `clips_csv.py` is one.
- **An annotation tool's files**, which have tracks, and name videos by another machine's paths:
  subclass `AnnotationFormat` of `annotated.py`, which is such a `TableFormat`. Write `is_export`
  and `read_intervals`. `elan.py` is one.
- **A public dataset's lists**: subclass `PublishedFormat` of `published.py`. Say in `layout`
  where its lists lie, and write `read_lists`. `ucf101.py` is one.
"""

from functools import cache

from motion.core.plugins import find_subclasses, index_by_name
from motion.datasets.formats.base import Format


@cache
def all_formats() -> dict[str, type[Format]]:
    """Return each format's class by its name, those with the highest `priority` first."""
    found = find_subclasses(__name__, Format)
    return index_by_name(sorted(found, key=lambda format_class: -format_class.priority))
