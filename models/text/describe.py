"""The job that has a language model describe the movement of each class."""

import json
import os
import re
from collections.abc import Callable
from urllib.parse import parse_qsl, urlsplit

import yaml

from models.core.settings import DescriptionSpec, Writer
from models.text.descriptions import spoken
from motion.core.addresses import with_secrets
from motion.core.errors import InputError, a_few
from motion.core.files import digest, read_json, write_text
from motion.core.job import Context, run_job

# From a prompt and the number of the attempt, to a reply.
Ask = Callable[[str, int], str]

WANTED = 5
FEWEST_WORDS, MOST_WORDS = 4, 30
NETWORK_RETRIES = 6
SHORTEST_KEY = 6
_NOT_A_DESCRIPTION = re.compile(
    r"\b(i|as an ai|sorry|here (is|are)|here's|sentences?|twenty words)\b|[<>{}]|http", re.I
)


def sentences_in(reply: str) -> list[str]:
    """Return a reply's usable sentences, without numbering, chatter or a model's reasoning."""
    reply = re.sub(r"<think>.*?(</think>|$)", "", reply, flags=re.S)
    pieces = re.split(r"\n|(?<=[a-z][.!])\s+(?=[A-Z])", reply)
    bare = (re.sub(r"^\W*(\d+[.):]\W*)?|[*\"”]", "", piece).strip() for piece in pieces)
    return [
        text
        for text in bare
        if FEWEST_WORDS <= len(text.split()) <= MOST_WORDS
        and not text.endswith((":", "?", ","))
        and not _NOT_A_DESCRIPTION.search(text)
    ]


def describe(name: str, writer: Writer, ask: Ask) -> list[str]:
    """Ask until there are five different sentences. Return none if the attempts run out."""
    found: dict[str, str] = {}
    for attempt in range(writer.attempts):
        for text in sentences_in(ask(writer.prompt.replace("{}", spoken(name)), attempt)):
            found.setdefault(text.lower().rstrip("."), text)
        if len(found) >= WANTED:
            return list(found.values())[:WANTED]
    return []


def _endpoint(writer: Writer) -> Ask:
    """The client retries with back-off, and obeys `Retry-After`. Some endpoints refuse a `seed`."""
    import openai

    key = os.environ.get(writer.key_variable, "").strip()
    base, _, query = with_secrets(str(writer.endpoint)).partition("?")
    client = openai.OpenAI(
        base_url=base,
        default_query=dict(parse_qsl(query)),
        api_key=key or "none",
        max_retries=NETWORK_RETRIES,
    )

    def hidden(text: str) -> str:
        """A server may repeat what it was sent."""
        for secret in filter(None, [key, *_secrets_in(base, query)]):
            text = text.replace(secret, "[key]")
        return text

    def ask(prompt: str, _: int) -> str:
        try:
            reply = client.chat.completions.create(
                model=writer.model, messages=[{"role": "user", "content": prompt}]
            )
            choice = reply.choices[0]
            text = hidden(choice.message.content or "")
            return text.rpartition("\n")[0] if choice.finish_reason == "length" else text
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise InputError(
                f"{writer.endpoint} refused the key in ${writer.key_variable}"
            ) from None
        except openai.OpenAIError as error:
            raise InputError(f"{writer.endpoint}: {hidden(str(error))[:300]}") from None
        except (AttributeError, IndexError, TypeError, json.JSONDecodeError):
            return ""  # not a chat completion, so it counts as a bad reply

    return ask


def _secrets_in(base: str, query: str) -> list[str]:
    """Return an address's password and its query's values, but those too short to be a key."""
    values = [urlsplit(base).password or "", *(value for _, value in parse_qsl(query))]
    return [value for value in values if len(value) >= SHORTEST_KEY]


def _local(writer: Writer) -> Ask:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(writer.model)
        model = AutoModelForCausalLM.from_pretrained(writer.model, dtype="float32")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load {writer.model}: {' '.join(str(error).split())}") from None

    def ask(prompt: str, attempt: int) -> str:
        torch.manual_seed(attempt)
        tokens = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
        )
        out = model.generate(**tokens, max_new_tokens=160, do_sample=True, temperature=0.7)
        text = tokenizer.decode(out[0, tokens["input_ids"].shape[1] :], skip_special_tokens=True)
        return str(text[: text.rfind(".") + 1])  # the last sentence may be cut off

    return ask


def main(spec: DescriptionSpec, context: Context) -> None:
    os.environ["OMP_NUM_THREADS"] = str(context.threads)
    files = {name: spec.kept / f"{digest(name)}.json" for name in spec.classes}
    if lacking := [name for name, file in files.items() if not file.exists()]:
        ask = (_endpoint if spec.writer.endpoint else _local)(spec.writer)
        for name in lacking:
            if texts := describe(name, spec.writer, ask):
                write_text(files[name], json.dumps(texts))
                print(f"described {name}", flush=True)
    if failed := [name for name, file in files.items() if not file.exists()]:
        raise InputError(
            f"{spec.writer.model} gave no five usable sentences for {a_few(failed)}. The others "
            "are kept. Raise `text.writer.attempts`, or describe these in `text.overrides`."
        )
    record = {
        "model": spec.writer.model,
        "prompt": spec.writer.prompt,
        "descriptions": {name: read_json(file) for name, file in files.items()},
    }
    head = (
        "# Model-written. Edits here are lost: put them in the file that `text.overrides` names.\n"
    )
    write_text(context.output, head + yaml.safe_dump(record, sort_keys=False, allow_unicode=True))


if __name__ == "__main__":
    run_job(DescriptionSpec, main)
