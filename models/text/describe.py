"""The job that has a language model describe the movement of each class."""

import json
import os
import re

import yaml

from models.text.descriptions import fill_template
from models.text.language_models import LanguageModel, load_language_model
from models.text.settings import DescriptionSpec, Writer
from motion.core.errors import InputError, a_few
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
    """Ask until there are five different sentences. Return none if the attempts run out."""
    prompt = fill_template(writer.prompt, name)
    distinct: dict[str, str] = {}
    for attempt in range(writer.attempts):
        for sentence in extract_sentences(model.ask(prompt, attempt)):
            distinct.setdefault(sentence.lower().rstrip("."), sentence)
        if len(distinct) >= N_DESCRIPTIONS:
            return list(distinct.values())[:N_DESCRIPTIONS]
    return []


def main(spec: DescriptionSpec, context: Context) -> None:
    """Describe the classes that no earlier job did, and write all descriptions to a YAML file."""
    os.environ["OMP_NUM_THREADS"] = str(context.threads)
    files = {name: spec.kept / f"{digest(name)}.json" for name in spec.classes}
    undescribed = [name for name, file in files.items() if not file.exists()]
    if undescribed:
        model = load_language_model(spec.writer)
        for name in undescribed:
            sentences = describe_class(name, spec.writer, model)
            if sentences:
                write_text(files[name], json.dumps(sentences))
                print(f"described {name}", flush=True)

    failed = [name for name, file in files.items() if not file.exists()]
    if failed:
        raise InputError(
            f"{spec.writer.model} gave no five usable sentences for {a_few(failed)}. The others "
            "are kept. Raise `text.writer.attempts`, or describe these in `text.overrides`."
        )
    record = {
        "model": spec.writer.model,
        "prompt": spec.writer.prompt,
        "descriptions": {name: read_json(file) for name, file in files.items()},
    }
    write_text(context.output, HEADER + yaml.safe_dump(record, sort_keys=False, allow_unicode=True))


if __name__ == "__main__":
    run_job(DescriptionSpec, main)
