"""Ask a language model, at an OpenAI-compatible endpoint or with transformers on this machine.

Each library is imported only when it is used, since importing it takes seconds.
"""

import json
import os
import re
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

# How providers word the error of a content filter. They have no code or status in common.
_CONTENT_FILTER = re.compile(
    r"content.?(filter|policy|management|moderation)|ResponsibleAIPolicy|invalid_prompt"
    r"|usage (polic|guideline)|safety.(system|check)|data.?inspection|prohibited.content|flagged",
    re.I,
)


class RefusalError(Exception):
    """The model will not reply to one prompt, though it may to others. The message is its reason.

    Attributes:
        is_final: Whether the prompt itself was refused, so that it is no use to ask again.
    """

    def __init__(self, reason: str, *, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final


class LanguageModel(Protocol):
    """Anything that replies to a prompt."""

    def ask(self, prompt: str, attempt: int) -> str:
        """Return a reply, less any last sentence that was cut off. Each `attempt` may differ.

        Raises:
            RefusalError: If this prompt gets no reply.
            InputError: If no prompt would.
        """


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
        self._answered_last = False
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
            RefusalError: If a content filter, or the model, refuses this prompt or its reply.
            InputError: If the endpoint refuses the key or the model, or fails after the retries.
        """
        import openai

        writer = self._writer
        answered_last = self._answered_last
        self._answered_last = False
        try:
            completion = self._client.chat.completions.create(
                model=writer.model, messages=[{"role": "user", "content": prompt}]
            )
            self._answered_last = True
            choice = completion.choices[0]
            if choice.finish_reason == "content_filter":
                raise RefusalError("its reply was stopped by a content filter")
            if choice.message.refusal:
                raise RefusalError(self._quote(choice.message.refusal))
            reply = self._hide_secrets(choice.message.content or "")
            if choice.finish_reason == "length":
                reply, _, _ = reply.rpartition("\n")  # the last line is cut off
        except openai.OpenAIError as error:
            raise self._explain(error, answered_last) from None
        except (AttributeError, IndexError, TypeError, json.JSONDecodeError):
            return ""  # not a chat completion, so it counts as a bad reply
        return reply

    def _explain(self, error: Exception, answered_last: bool) -> RefusalError | InputError:
        """Tell an error of one prompt from an error that every prompt would get.

        Args:
            error: The client's.
            answered_last: Whether the request before was answered. That shows the model and the
                parameters to be right, so that a bad request can only be this prompt's fault.
        """
        import openai

        writer = self._writer
        if not isinstance(error, openai.APIStatusError):
            return InputError(f"{writer.endpoint}: {self._quote(str(error))}")
        status = error.status_code
        code = f" ({error.code})" if error.code else ""
        message = error.body.get("message") if isinstance(error.body, dict) else None
        reason = self._quote(f"HTTP {status}{code}: {message or error.body}")
        is_filtered = status in (400, 403, 422, 451) and _CONTENT_FILTER.search(str(error.body))
        if is_filtered or (status == 400 and answered_last):
            return RefusalError(reason, is_final=True)
        if status in (401, 403):
            return InputError(f"{writer.endpoint} refused the key in ${writer.key_variable}")
        return InputError(f"{writer.endpoint}: {reason}")

    def _quote(self, text: str) -> str:
        """Return a server's text as it may be shown: short, on one line, and without secrets."""
        return " ".join(self._hide_secrets(text).split())[:MAX_ERROR_LENGTH]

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
