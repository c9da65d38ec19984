"""The names of the baselines, which guess without looking at a clip."""

CHANCE = "chance"  # guesses evenly. Its metrics are worked out, so it has no scores and no guesses
MAJORITY = "majority"  # always guesses the commonest class, or the mean
ACTION_ONLY = "action_only"  # goes by a clip's action
ALWAYS_POSITIVE = "always_positive"  # says yes to every yes-or-no attribute
