"""Check that the weights which jobs need are here or can be fetched, without fetching them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_url, scan_cache_dir
from huggingface_hub.errors import CacheNotFound, RemoteEntryNotFoundError

from motion.core.errors import InputError, a_few
from workflow.doctor.findings import Finding, Findings
from workflow.doctor.inputs import PlannedRun

TIMEOUT_SECONDS = 10
MAX_LISTED = 9
WEIGHT_SUFFIXES = (".safetensors", ".bin")


class PublishedModel(NamedTuple):
    """A model whose weights a job loads."""

    library: str  # a backbone's kind, or a text model's library
    name: str
    weights: str | None  # open_clip's tag or file


def check_weights(planned: PlannedRun) -> Findings:
    """Check each model that a job has yet to download, and the key of any hosted one."""
    models = set()
    for spec in planned.specs("download", pending_only=True):
        models.add(PublishedModel(spec["backbone"], spec["name"], spec["weights"]))
    for spec in planned.specs("text_bank", pending_only=True):
        encoder = spec["encoder"]
        models.add(PublishedModel(encoder["library"], encoder["name"], encoder["weights"]))
    for spec in planned.specs("describe", pending_only=True):
        writer = spec["writer"]
        if not writer["endpoint"]:
            models.add(PublishedModel("transformers", writer["model"], None))
        elif not os.environ.get(writer["key_variable"]):
            text = f"{writer['endpoint']} will get no key. Set {writer['key_variable']} if it must."
            yield Finding("warning", text)
    if models:
        yield from _check_models(sorted(models, key=str))
    else:
        yield Finding("ok", "none is lacking")


def _check_models(models: list[PublishedModel]) -> Findings:
    cached_repositories = _list_cached_repositories()
    reachable = []
    for model in models:
        title = model.name or model.library
        try:
            source = _find_source(model)
            if source and "://" in source:
                _reach_address(source)
            elif source and source not in cached_repositories:
                _reach_repository(source)
        except Exception as error:  # each library has errors of its own
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            remedy = "Correct its name, set HTTPS_PROXY, or copy the download caches here."
            yield Finding("problem", f"cannot get {title}: {cause}. {remedy}")
        else:
            reachable.append(title)
    if reachable:
        yield Finding("ok", f"within reach: {a_few(dict.fromkeys(reachable), MAX_LISTED)}")


def _find_source(model: PublishedModel) -> str | None:
    """Return the hub's repository or the address that has a model, or None if it is a local one."""
    if model.library == "r2plus1d":
        from torchvision.models.video import R2Plus1D_18_Weights

        return str(R2Plus1D_18_Weights.KINETICS400_V1.url)
    if Path(model.name.removeprefix("local-dir:")).is_dir() or Path(model.weights or "").is_file():
        return None
    if model.library == "transformers" or model.name.startswith(("hf-hub:", "hf_hub:")):
        repository_and_revision = model.name.rpartition(":")[2]
        return repository_and_revision.partition("@")[0]
    if model.library == "image":
        return _find_in_timm(model)
    return _find_in_open_clip(model)


def _find_in_timm(model: PublishedModel) -> str:
    import timm

    config = timm.get_pretrained_cfg(model.name)
    if not config or not (config.hf_hub_id or config.url):
        raise InputError("timm has no such weights")
    return str(config.hf_hub_id or config.url)


def _find_in_open_clip(model: PublishedModel) -> str:
    import open_clip

    config = open_clip.get_pretrained_cfg(model.name.replace("/", "-"), model.weights or "")
    repository = config.get("hf_hub", "").rpartition("/")[0]  # a file's name, or none, follows it
    source = repository or config.get("url")
    if not source:
        raise InputError("open_clip has no such weights")
    return str(source)


def _list_cached_repositories() -> set[str]:
    """Return the hub's models of which its cache has weights, and not just a config."""
    try:
        repositories = scan_cache_dir().repos
    except CacheNotFound:
        return set()
    cached = set()
    for repository in repositories:
        for revision in repository.revisions:
            if any(file.file_name.endswith(WEIGHT_SUFFIXES) for file in revision.files):
                cached.add(repository.repo_id)
    return cached


def _reach_repository(repository: str) -> None:
    """Raise unless this user may download from one of the hub's repositories."""
    with suppress(RemoteEntryNotFoundError):  # it answered, and only has no such file
        get_hf_file_metadata(hf_hub_url(repository, "config.json"), timeout=TIMEOUT_SECONDS)


def _reach_address(address: str) -> None:
    """Raise unless a file is in torch's cache, or its server offers it."""
    import torch

    file_name = address.rpartition("/")[2]
    if not Path(torch.hub.get_dir(), "checkpoints", file_name).exists():
        get_session().head(address, timeout=TIMEOUT_SECONDS).raise_for_status()
