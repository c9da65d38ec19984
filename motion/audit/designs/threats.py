"""Change the folds of a plain attack into those that each other threat needs."""

from motion.audit.designs.roles import ClipRole, other_folds
from motion.audit.designs.sampling import collect_sets
from motion.audit.designs.spec import AttackSpec
from motion.core.errors import UnavailableError
from motion.datasets.benchmarks.folds import assign_folds

MIN_LINKED_PEOPLE = 4  # two to train on, and two to tell apart


def adapt_to_threat(roles: list[ClipRole], attack: AttackSpec) -> list[ClipRole]:
    """Return the roles for the attack's threat, given those for `naming`.

    Raises:
        UnavailableError: There are too few people for linking.
    """
    match attack.threat:
        case "naming":
            return roles
        case "beyond_action":
            return _permute_within_actions(roles)
        case "other_actions":
            return _fold_by_action(roles, attack)
        case "linking":
            return _fold_by_person(roles, attack)


def _permute_within_actions(roles: list[ClipRole]) -> list[ClipRole]:
    """Permute only among blocks of one action, so that the action still tells what it does."""
    actions_of_block = collect_sets((role.block, role.action) for role in roles)
    changed = []
    for role in roles:
        if len(actions_of_block[role.block]) == 1:
            role = role._replace(stratum=f"{role.stratum} {role.action}")
        changed.append(role)
    return changed


def _fold_by_action(roles: list[ClipRole], attack: AttackSpec) -> list[ClipRole]:
    """Make folds that share no action. Clips that share a recording or a video stay apart too."""
    actions = dict.fromkeys((role.action for role in roles), "")
    n_folds = min(attack.folds, len(actions))
    fold_of_action = assign_folds(actions, n_folds, attack.seed, {})
    clips_share_blocks = len({role.block for role in roles}) < len(roles)

    changed = []
    for role in roles:
        fold = fold_of_action[role.action]
        role = role._replace(holdout_group=role.action)
        if attack.kept_apart or clips_share_blocks:
            changed.append(_cross_folds(role, fold, n_folds))
        else:
            changed.append(role.in_fold(fold, n_folds))
    return changed


def _cross_folds(role: ClipRole, action_fold: int, n_action_folds: int) -> ClipRole:
    """Make a fold of each pair of an old fold and a fold of actions.

    A pair tests the clips that both would test, and trains on those that both would train on.
    """
    train_folds = []
    for old_fold in role.train_folds:
        for other in other_folds(action_fold, n_action_folds):
            train_folds.append(old_fold * n_action_folds + other)
    test_fold = role.test_fold * n_action_folds + action_fold
    return role._replace(train_folds=tuple(train_folds), test_fold=test_fold)


def _fold_by_person(roles: list[ClipRole], attack: AttackSpec) -> list[ClipRole]:
    """Make folds that share no person. A pair's clips come from two blocks, so each needs two."""
    blocks_of_person = collect_sets((role.value, role.block) for role in roles)
    people = [person for person, blocks in blocks_of_person.items() if len(blocks) > 1]
    if len(people) < MIN_LINKED_PEOPLE:
        raise UnavailableError(
            f"too few to tell: linking needs {MIN_LINKED_PEOPLE} values of {attack.column} or "
            f"more, each with two {attack.units_name}"
        )
    n_folds = min(attack.folds, len(people) // 2)
    fold_of_person = assign_folds(dict.fromkeys(people, ""), n_folds, attack.seed, {})
    linkable = [role for role in roles if role.value in fold_of_person]
    return [role.in_fold(fold_of_person[role.value], n_folds) for role in linkable]
