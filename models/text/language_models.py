"""Ask a language model, at an OpenAI-compatible endpoint or with transformers on this machine.

Each library is imported only when it is used, since importing it takes seconds.
"""

import json
import os
from typing import Protocol
from urllib.parse import parse_qsl, urlsplit

from models.text.settings import Writer
from motion.core.addresses import with_secrets
from motion.core.errors import InputError

NETWORK_RETRIES = 6
MIN_SECRET_LENGTH = 6  # a shorter value in an address is no key
MAX_ERROR_LENGTH = 300  # characters of a server's error that are shown
MAX_NEW_TOKENS = 160
TEMPERATURE = 0.7


class LanguageModel(Protocol):
    """Anything that replies to a prompt."""

    def ask(self, prompt: str, attempt: int) -> str:
        """Return a reply, less any last sentence that was cut off. Each `attempt` may differ."""


def load_language_model(writer: Writer) -> LanguageModel:
    """Return the writer's model: at its endpoint if it has one, and else on this machine."""
    return RemoteModel(writer) if writer.endpoint else LocalModel(writer)


class RemoteModel:
    """A model behind an endpoint. Its client retries with back-off, and obeys `Retry-After`."""

    def __init__(self, writer: Writer) -> None:
        import openai

        key = os.environ.get(writer.key_variable, "").strip()
        base_url, _, query = with_secrets(str(writer.endpoint)).partition("?")
        self._writer = writer
        self._secrets = [key] if key else []
        self._secrets += _secrets_in_address(base_url, query)
        self._client = openai.OpenAI(
            base_url=base_url,
            default_query=dict(parse_qsl(query)),
            api_key=key or "none",
            max_retries=NETWORK_RETRIES,
        )

    def ask(self, prompt: str, attempt: int) -> str:
        """Return the endpoint's reply. `attempt` is not sent, since some endpoints refuse a seed.

        Raises:
            InputError: If the endpoint refuses the key, or still fails after the retries.
        """
        import openai

        writer = self._writer
        try:
            completion = self._client.chat.completions.create(
                model=writer.model, messages=[{"role": "user", "content": prompt}]
            )
            choice = completion.choices[0]
            reply = self._hide_secrets(choice.message.content or "")
            if choice.finish_reason == "length":
                reply, _, _ = reply.rpartition("\n")  # the last line is cut off
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise InputError(
                f"{writer.endpoint} refused the key in ${writer.key_variable}"
            ) from None
        except openai.OpenAIError as error:
            reason = self._hide_secrets(str(error))[:MAX_ERROR_LENGTH]
            raise InputError(f"{writer.endpoint}: {reason}") from None
        except (AttributeError, IndexError, TypeError, json.JSONDecodeError):
            return ""  # not a chat completion, so it counts as a bad reply
        return reply

    def _hide_secrets(self, text: str) -> str:
        """Take the secrets out of a server's text, which may repeat what the server was sent."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text


class LocalModel:
    """A model that transformers runs on the CPU."""

    def __init__(self, writer: Writer) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        try:
            self._tokenizer = AutoTokenizer.from_pretrained(writer.model)
            self._model = AutoModelForCausalLM.from_pretrained(writer.model, dtype="float32")
        except (OSError, ValueError) as error:
            reason = " ".join(str(error).split())
            raise InputError(f"cannot load {writer.model}: {reason}") from None

    def ask(self, prompt: str, attempt: int) -> str:
        """Sample a reply, with `attempt` as the seed."""
        import torch

        torch.manual_seed(attempt)
        tokens = self._tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
        )
        generated = self._model.generate(
            **tokens, max_new_tokens=MAX_NEW_TOKENS, do_sample=True, temperature=TEMPERATURE
        )
        prompt_length = tokens["input_ids"].shape[1]
        reply = self._tokenizer.decode(generated[0, prompt_length:], skip_special_tokens=True)
        return str(reply[: reply.rfind(".") + 1])  # the last sentence may be cut off


def _secrets_in_address(base_url: str, query: str) -> list[str]:
    """Return an address's password and its query's values, if they are long enough to be keys."""
    values = [urlsplit(base_url).password or ""]
    values += [value for _, value in parse_qsl(query)]
    return [value for value in values if len(value) >= MIN_SECRET_LENGTH]
