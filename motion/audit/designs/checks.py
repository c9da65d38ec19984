"""Find what a design cannot test, and refuse one that could not show leakage."""

from motion.audit.designs.permutations import count_permutations
from motion.audit.designs.roles import ClipRole
from motion.audit.designs.sampling import collect_sets
from motion.audit.designs.spec import AttackSpec
from motion.core.errors import UnavailableError

# With fewer ways to permute the values, no result could reach p = 0.05.
MIN_PERMUTATIONS = 20


def drop_untrained_values(roles: list[ClipRole], attack: AttackSpec) -> list[ClipRole]:
    """Leave out the test clips whose value their fold never trains on. No attacker could name it.

    Raises:
        UnavailableError: That leaves under half of the clips, or only one value to test.
    """
    trained = _holdout_groups(roles)
    kept = [role for role in roles if not role.is_tested or (role.test_fold, role.value) in trained]
    tested_values = {role.value for role in kept if role.is_tested}
    if len(kept) >= len(roles) / 2 and len(tested_values) > 1:
        return kept

    needs = f"two {attack.units_name}"
    if not attack.kept_apart:
        needs += ", or segments of one with gaps between"
    if attack.threat == "other_actions":
        needs = f"two actions, in {needs}"
    message = f"to be tested, each value of {attack.column} needs {needs}"
    if attack.group in attack.kept_apart:
        message += f". Whoever names the {attack.group} learns it"
    raise UnavailableError(message)


def can_choose_settings(roles: list[ClipRole]) -> bool:
    """Tell whether most values are still trained on when one of their holdout groups is left out.

    If not, held-out training clips cannot rank settings or attackers.
    """
    groups = _holdout_groups(roles).values()
    n_repeated = sum(len(names) > 1 for names in groups)
    return n_repeated > len(groups) / 2


def require_permutations(roles: list[ClipRole], attack: AttackSpec) -> int:
    """Return the number of ways to permute the tested values.

    Raises:
        UnavailableError: There are too few for any result to be significant.
    """
    n_permutations = count_permutations(roles)
    if n_permutations < MIN_PERMUTATIONS or not any(role.train_folds for role in roles):
        n_units = len({role.holdout_group or role.block for role in roles})
        raise UnavailableError(
            f"too few to tell: with only {n_units} {attack.units_name}, no result for "
            f"{attack.column} could be told from luck. That takes about nine, and three for each "
            "value"
        )
    return n_permutations


def _holdout_groups(roles: list[ClipRole]) -> dict[tuple[int, str], set[str]]:
    """Return the holdout groups in which a value is trained on, by the fold and the value."""
    pairs = []
    for role in roles:
        pairs += [((fold, role.value), role.holdout_group) for fold in role.train_folds]
    return collect_sets(pairs)
