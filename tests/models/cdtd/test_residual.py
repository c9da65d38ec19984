import numpy as np
import torch
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from torch.nn.functional import normalize

from models.cdtd.residual import SHARPNESS, ResidualRidge, clip_summary


def test_the_clip_head_is_the_zero_shot_answer_plus_a_kernel_ridge_of_its_errors():
    torch.manual_seed(0)
    support, queries = slice(0, 6), slice(6, 10)
    texts = normalize(torch.randn(3, 8))
    labels = torch.arange(6) % 3
    clips = torch.randn(10, 5, 8)
    standardised = 2 * clips + 1
    summaries = clip_summary(clips, standardised, torch.randn(10, 5, 2), torch.randn(10, 5, 2))
    head = ResidualRidge.from_summaries(summaries[support], summaries[queries], texts)
    logits = head.logits(labels, text_weight=5, penalty=0.5, latent_weight=0.3)

    cosines = normalize(normalize(clips, dim=2).mean(1)) @ texts.T
    zero_shot = 5 * (cosines - cosines.mean(1, keepdim=True))
    errors = torch.eye(3)[labels] - 1 / 3 - zero_shot[support]
    latents = summaries[:, 16:]
    latents = torch.tensor(StandardScaler().fit(latents[support]).transform(latents))
    columns = [torch.ones(10, 1), normalize(standardised.mean(1)), 0.3**0.5 * normalize(latents)]
    rows = torch.cat(columns, dim=1)
    ridge = Ridge(0.5, fit_intercept=False).fit(rows[support], errors)
    expected = zero_shot[queries].numpy() + ridge.predict(rows[queries])
    np.testing.assert_allclose(logits / SHARPNESS, expected, atol=1e-4)


def logits_of_clips_with_equal_features(latent_weight):
    """The second clip is the first played backwards, and the third is it in another domain."""
    features = torch.ones(3, 4, 8)
    rising = torch.arange(4.0)[:, None].expand(4, 2)
    latents = torch.stack([rising, rising.flip(0), rising])
    domains = torch.zeros(3, 4, 2)
    domains[2] = 1
    summaries = clip_summary(features, features, latents, domains)
    head = ResidualRidge.from_summaries(summaries, summaries, texts=torch.eye(3, 8))
    return head.logits(torch.arange(3), text_weight=0, penalty=0.5, latent_weight=latent_weight)


def test_the_clip_head_reads_the_order_of_frames_and_the_domain():
    logits = logits_of_clips_with_equal_features(latent_weight=1)
    assert logits.argmax(1).tolist() == [0, 1, 2]
    assert logits.abs().max() > 0.1


def test_its_control_reads_neither():
    assert logits_of_clips_with_equal_features(latent_weight=0).abs().max() < 1e-4
