"""Small settings of CDTD, and specs of its second phase."""

from models.cdtd.settings import Dynamics, EpisodesSpec, FewShot
from models.features.settings import Problem
from tests.feature_files import CLASSES

SMALL_DYNAMICS = Dynamics(latents=3, lag=2, experts=4, hidden=16, prior_hidden=8)
FEW_SHOT = FewShot(
    representation_steps=[4],
    classifier_steps=[40],
    learning_rate=0.01,
    weight_decay=0.01,
    text_weight=[1],
    penalty=[0.5],
    latent_weight=[0.3],
)


def episodes_spec(base, pool, head="ce", few_shot=FEW_SHOT, **changes):
    """Return the spec of four 3-way 2-shot episodes, with some `changes` to its problem.

    The folder `base` has a text `bank`, and the first phase's runs `first` and `nce`.
    """
    fields = {"ways": 3, "shots": 2, "episodes": 4} | changes
    problem = Problem(pool=pool, classes=CLASSES, text_bank=base / "bank", **fields)
    run = base / ("nce" if head == "nce" else "first")
    return EpisodesSpec(model=run / "model", head=head, few_shot=few_shot, problem=problem, seed=0)
