"""What an attack is asked to do."""

from typing import NamedTuple

from motion.audit.results import Threat


class AttackSpec(NamedTuple):
    """What is attacked, and what is kept apart.

    Attributes:
        column: The attribute that the attacker predicts.
        threat: What the attacker sets out to do with it.
        numeric: Whether its values are numbers, and not classes.
        group: The attribute, often the person, that training and test must not share.
        recording: Another such attribute, which marks the clips of one sitting.
        folds: How many folds to make, where there are enough clips.
        seed: For the sample of clips, and for dealing them out to folds.
        test_ids: The test clips of a dataset's own split, which then takes the place of folds.
    """

    column: str
    threat: Threat = "naming"
    numeric: bool = False
    group: str | None = None
    recording: str | None = None
    folds: int = 3
    seed: int = 0
    test_ids: frozenset[str] = frozenset()

    @property
    def kept_apart(self) -> list[str]:
        """The attributes that no two folds share. The one under attack cannot be among them."""
        names = dict.fromkeys([self.group, self.recording])
        return [name for name in names if name and name != self.column]

    @property
    def units_name(self) -> str:
        """What messages call the units that are dealt out to folds whole."""
        if not self.kept_apart:
            return "videos"
        return f"sets of clips that share no {' or '.join(self.kept_apart)}"
