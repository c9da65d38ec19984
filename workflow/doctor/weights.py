"""Check that the weights which jobs need are here or can be fetched, without fetching them."""

import os
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from motion.core.errors import InputError, a_few
from workflow.doctor.findings import Finding, Findings
from workflow.doctor.inputs import PlannedRun

PATIENCE = 10  # seconds


def check_weights(planned: PlannedRun) -> Findings:
    wanted = {
        *((x["backbone"], x["name"], x["weights"]) for x in planned.specs("download", True)),
        *(tuple(x["encoder"].values()) for x in planned.specs("text_bank", True)),
    }
    for writer in (spec["writer"] for spec in planned.specs("describe", True)):
        if not writer["endpoint"]:
            wanted.add(("transformers", writer["model"], None))
        elif not os.environ.get(key := writer["key_variable"]):
            yield Finding("warning", f"{writer['endpoint']} will get no key. Set {key} if it must.")
    found = []
    for library, name, weights in sorted(wanted, key=str):
        try:
            for source in _sources(library, name, weights):
                _reach(source)
            found.append(name or library)
        except Exception as error:  # each library has errors of its own
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            cure = "Correct its name, set HTTPS_PROXY, or copy the download caches here."
            yield Finding("problem", f"cannot get {name or library}: {cause}. {cure}")
    if found or not wanted:
        yield Finding(
            "ok", f"within reach: {a_few(dict.fromkeys(found), 9)}" if found else "none is lacking"
        )


def _sources(library: str, name: str, weights: str | None) -> Iterator[str]:
    """Yield the hub's repository or the address that has a model, unless it is in a folder."""
    if library == "r2plus1d":
        from torchvision.models.video import R2Plus1D_18_Weights

        yield R2Plus1D_18_Weights.KINETICS400_V1.url
    elif Path(name.removeprefix("local-dir:")).is_dir() or Path(weights or "").is_file():
        return
    elif library == "transformers" or name.startswith(("hf-hub:", "hf_hub:")):
        yield name.rpartition(":")[2].partition("@")[0]
    elif library == "image":
        import timm

        config: Any = timm.get_pretrained_cfg(name)
        yield _known(config and (config.hf_hub_id or config.url), "timm")
    else:
        import open_clip

        config = open_clip.get_pretrained_cfg(name.replace("/", "-"), weights or "")
        yield _known(config.get("hf_hub", "").rpartition("/")[0] or config.get("url"), "open_clip")


def _known(source: str | None, library: str) -> str:
    if not source:
        raise InputError(f"{library} has no such weights")
    return source


def _reach(source: str) -> None:
    import torch
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

    if "://" in source:
        if not Path(torch.hub.get_dir(), "checkpoints", source.rpartition("/")[2]).exists():
            urllib.request.urlopen(urllib.request.Request(source, method="HEAD"), timeout=PATIENCE)
        return
    cached = Path(constants.HF_HUB_CACHE, "--".join(["models", *source.split("/")]))
    if not any(x.suffix in (".safetensors", ".bin") for x in cached.glob("snapshots/*/*")):
        with suppress(errors.EntryNotFoundError):  # of a repository that is there
            get_hf_file_metadata(hf_hub_url(source, "config.json"), timeout=PATIENCE)
