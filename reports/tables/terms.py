"""Define the terms that a table's titles and headings use."""

import re

from reports.tables.blocks import Block

# Each term as a table writes it, and its definition.
DEFINITIONS = {
    "Top-1": "Top-1 is the share of test clips whose most probable class is the true one.",
    "Class head": (
        "Class head is the top-1 of a network's ordinary classifier. Its text head answers with "
        "the class whose text is nearest to the clip."
    ),
    "cMAP": "cMAP is the average precision of an attribute's guesses, as a mean over attributes.",
    "F1": (
        "F1 is the harmonic mean of precision and recall. For a yes-or-no attribute it is that of "
        "the answer yes, so always answering yes can score well."
    ),
    "Macro-F1": (
        "Macro-F1 is the mean of the F1 scores of all an attribute's values, so a rare value "
        "counts as much as a common one."
    ),
    "MCC": "MCC is the mean absolute correlation between the true latents and the recovered ones.",
    "GMACs": "GMACs are billions of multiply-accumulate operations.",
    "Majority": "Majority always answers with the commonest value among the training clips.",
    "Always positive": "Always positive answers yes for every clip.",
    "Action only": (
        "Action only is told a clip's action, and answers with the commonest value among the "
        "training clips of that action."
    ),
    "RGB": "RGB is the footage itself, in colour.",
    "flow": "Flow is optical flow: how far each pixel moves from one frame to the next.",
    "MHI": "An MHI (motion history image) shows how recently each pixel changed.",
    "CDTD": (
        "CDTD (causal domain-invariant temporal dynamics) learns new actions from a few clips, by "
        "a few latent variables for each frame."
    ),
    "CE": "CE is a classifier that is trained by cross-entropy.",
    "NCE": "NCE is a classifier that matches clips to class names, by a contrastive loss.",
    "Linear probe": "A linear probe is a logistic regression on a clip's frozen features.",
}


def define_terms(blocks: list[Block]) -> list[str]:
    """Return the definition of each term that occurs in the blocks' headings or rows' titles."""
    texts = []
    for block in blocks:
        texts.append(block.corner)
        texts += [heading for column in block.headings for heading in column]
        texts += [line.title for line in block.lines]
    shown = "\n".join(texts)
    # `F1` is not the term in `Macro-F1`, nor in `F1@50`.
    return [
        definition
        for term, definition in DEFINITIONS.items()
        if re.search(rf"(?<![\w-]){re.escape(term)}(?![\w@])", shown)
    ]
