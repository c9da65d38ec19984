"""The job that has a language model describe the movement of each class."""

import json
import os
import re
from collections import defaultdict
from pathlib import Path

import yaml

from models.text.descriptions import fill_template
from models.text.language_models import (
    MAX_ERROR_LENGTH,
    LanguageModel,
    RefusalError,
    load_language_model,
)
from models.text.settings import DescriptionSpec, Writer
from motion.core.errors import InputError
from motion.core.files import digest, read_json, write_text
from motion.core.job import Context, run_job

N_DESCRIPTIONS = 5  # of each class
MIN_WORDS = 4
MAX_WORDS = 30
HEADER = "# Model-written. Edits here are lost: put them in the file that `text.overrides` names.\n"

_REASONING = re.compile(r"<think>.*?(</think>|$)", re.S)
_SENTENCE_BREAK = re.compile(r"\n|(?<=[a-z][.!])\s+(?=[A-Z])")
_DECORATION = re.compile(r"^\W*(\d+[.):]\W*)?|[*\"”]")  # bullets, numbering, bold and quotes
_CHATTER = re.compile(
    r"\b(i|as an ai|sorry|here (is|are)|here's|sentences?|twenty words)\b|[<>{}]|http", re.I
)
# How a reply begins in which the model declines. What follows is advice, and describes nothing.
_DECLINING = re.compile(
    r"\W*(sorry|i(.m| am) (\w+ )?(sorry|unable|not able)"
    r"|i (apologi[sz]e|cannot|can.t|won.t|will not))",
    re.I,
)


def extract_sentences(reply: str) -> list[str]:
    """Return a reply's usable sentences, without numbering, chatter or a model's reasoning."""
    pieces = _SENTENCE_BREAK.split(_REASONING.sub("", reply))
    sentences = [_DECORATION.sub("", piece).strip() for piece in pieces]
    return [sentence for sentence in sentences if _is_description(sentence)]


def _is_description(sentence: str) -> bool:
    return (
        MIN_WORDS <= len(sentence.split()) <= MAX_WORDS
        and not sentence.endswith((":", "?", ","))
        and not _CHATTER.search(sentence)
    )


def describe_class(name: str, writer: Writer, model: LanguageModel) -> list[str]:
    """Ask until there are five different sentences.

    Raises:
        RefusalError: If the prompt is refused, or the attempts run out. It gives the reason.
    """
    prompt = fill_template(writer.prompt, name)
    distinct: dict[str, str] = {}
    reason = "it gave no five usable sentences; raising `text.writer.attempts` may help"
    for attempt in range(writer.attempts):
        try:
            reply = _check_reply(model.ask(prompt, attempt))
        except RefusalError as refusal:
            if refusal.is_final:
                raise
            reason = str(refusal)
            continue
        for sentence in extract_sentences(reply):
            distinct.setdefault(sentence.lower().rstrip("."), sentence)
        if len(distinct) >= N_DESCRIPTIONS:
            return list(distinct.values())[:N_DESCRIPTIONS]
    raise RefusalError(reason)


def _check_reply(reply: str) -> str:
    """Return a reply, or raise `RefusalError` if it is empty or the model declines in it."""
    words = " ".join(_REASONING.sub("", reply).split())
    if not words:
        raise RefusalError("its reply was empty")
    if _DECLINING.match(words):
        raise RefusalError(words[:MAX_ERROR_LENGTH])
    return reply


def _describe_and_keep(files: dict[str, Path], writer: Writer) -> None:
    """Write each class's descriptions to its file. One that is refused does not stop the others.

    Raises:
        InputError: At the end if any was refused, and at once if the model fails for all.
    """
    model = load_language_model(writer)
    classes_by_reason = defaultdict(list)
    for name, file in files.items():
        try:
            sentences = describe_class(name, writer, model)
        except RefusalError as refusal:
            classes_by_reason[str(refusal)].append(name)
            print(f"could not describe {name}: {refusal}", flush=True)
        except InputError as error:
            raise InputError(
                f"stopped at the class {name}, and kept what was described: {error}"
            ) from None
        else:
            write_text(file, json.dumps(sentences))
            print(f"described {name}", flush=True)

    if classes_by_reason:
        refused = [f"{', '.join(names)} ({reason})" for reason, names in classes_by_reason.items()]
        raise InputError(
            f"{writer.model} did not describe {'; '.join(refused)}. The other classes are kept. "
            "Describe these in the file that `text.overrides` names, and run again."
        )


def main(spec: DescriptionSpec, context: Context) -> None:
    """Describe the classes that no earlier job did, and write all descriptions to a YAML file."""
    os.environ["OMP_NUM_THREADS"] = str(context.threads)
    files = {name: spec.kept / f"{digest(name)}.json" for name in spec.classes}
    undescribed = {name: file for name, file in files.items() if not file.exists()}
    if undescribed:
        _describe_and_keep(undescribed, spec.writer)

    record = {
        "model": spec.writer.model,
        "prompt": spec.writer.prompt,
        "descriptions": {name: read_json(file) for name, file in files.items()},
    }
    write_text(context.output, HEADER + yaml.safe_dump(record, sort_keys=False, allow_unicode=True))


if __name__ == "__main__":
    run_job(DescriptionSpec, main)
