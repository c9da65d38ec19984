"""What a table's column can ask for. Each task is a class in a file of its own.

`base.py` has the interface, and `common/` what several tasks share.

To add a task, add one file here with a subclass of `LearnerTask`, or of `Task` if it needs no
learner. The default of its field `task` is its name, and its other fields are the keys of its
column. It is found by itself. `episodes.py` is a short example.
"""

from functools import cache
from typing import Any

from motion.core.plugins import find_subclasses, index_by_name
from motion.core.settings import suggest
from workflow.tasks.base import Task


@cache
def task_classes() -> dict[str, type[Task]]:
    """Return the class of each task, by the name that a column gives it."""
    classes = find_subclasses(__name__, Task)
    return index_by_name(classes, names=lambda task: [task.model_fields["task"].default])


def parse_task(column: Any) -> Task:
    """Return the task that a column's keys describe.

    Raises:
        ValueError: if the column names no known task, or has a key that its task does not take.
    """
    if isinstance(column, Task):
        return column
    classes = task_classes()
    if not isinstance(column, dict) or "task" not in column:
        raise ValueError(f"a column needs a `task`. Choose from: {', '.join(classes)}.")
    name = str(column["task"])
    if name not in classes:
        raise ValueError(f"there is no task {name!r}. {suggest(name, list(classes))}")

    task_class = classes[name]
    for key in column:
        takers = [other for other in classes if key in classes[other].model_fields]
        if takers and name not in takers:
            raise ValueError(
                f"the task {name} does not use the key {key!r}, which is for "
                f"{', '.join(takers)}. Delete it."
            )
    return task_class.model_validate(column)
