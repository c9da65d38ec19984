"""What the tasks share that are about the clips' attributes, and not their actions."""

from motion.datasets.benchmarks.catalogue import Benchmarks
from workflow.tasks.base import Task


class AttributeTask(Task):
    """A task about all of the target's attributes, or one of them.

    Attributes:
        attribute: The only one to use.
        each_attribute: Whether each gets a cell of its own.
    """

    attribute: str | None = None
    each_attribute: bool = False

    def predicted_columns(self, benchmarks: Benchmarks, target_benchmark: str) -> list[list[str]]:
        attributes = benchmarks.attributes(target_benchmark, self.attribute)
        if self.each_attribute:
            return [[attribute] for attribute in attributes]
        return [attributes]
