from workflow.config.rows import Row  # noqa  # fmt: skip  # MOVED
from workflow.layouts.files import OWN_TABLES  # noqa  # fmt: skip  # MOVED
from workflow.layouts.files import table_files  # noqa  # fmt: skip  # MOVED
from typing import TYPE_CHECKING  # DROP

TaskName = str  # DROP
if TYPE_CHECKING:  # DROP
    from workflow.layouts.table import TableLayout  # noqa  # DROP
else:  # DROP

    def __getattr__(name: str) -> object:  # DROP
        if name != "TableLayout":  # DROP
            raise AttributeError(name)  # DROP
        from workflow.layouts.table import TableLayout  # DROP

        return TableLayout  # DROP
