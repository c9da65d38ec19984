from motion.audit.designs.build import AttackDesign as Casting  # noqa  # fmt: skip  # MOVED
from motion.audit.designs.build import attack_design  # noqa  # fmt: skip  # MOVED
from motion.audit.designs.build import reconstruction_design  # noqa  # fmt: skip  # MOVED
from motion.audit.designs.build import use_split_if_testable as on_split  # noqa  # fmt: skip  # MOVED
from motion.audit.designs.spec import AttackSpec as Aim  # noqa  # fmt: skip  # MOVED
from motion.audit.designs.threats import MIN_LINKED_PEOPLE as LEAST_LINKED  # noqa  # fmt: skip  # MOVED
