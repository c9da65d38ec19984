"""A language model's descriptions of classes."""

import flask
import pytest
import yaml

from models.text import describe
from models.text.settings import DescriptionSpec, Writer
from motion import InputError
from motion.core.job import Context
from tests.servers import serving

KEY = "sk-very-secret"
FIVE = [f"The arm swings {way} in a wide arc." for way in ("up", "down", "left", "right", "back")]


def test_numbering_chatter_and_reasoning_are_not_descriptions():
    reply = """<think>The user wants some movement now.</think>Sure! Here are five sentences:

    1. **The arm swings up in a wide arc.**
    - "The knees bend and then straighten."
    Too short.
    I'm sorry, but I cannot do that."""
    assert describe.extract_sentences(reply) == [FIVE[0], "The knees bend and then straighten."]


def endpoint(replies, asked):
    """Serve the replies in turn, and then the last again. Each is an error's status, or a text.

    Each request's key and prompt are added to `asked`. As some real endpoints do, it refuses any
    option, such as `seed`.
    """
    application = flask.Flask("llm")

    @application.post("/v1/chat/completions")
    def chat():
        key = flask.request.headers["Authorization"]
        asked.append((key, flask.request.json["messages"][0]["content"]))
        assert flask.request.args["token"] == "a"
        if set(flask.request.json) != {"model", "messages"}:
            return {"error": {"message": "unknown field"}}, 400
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if isinstance(reply, int):
            return {"error": {"message": f"no, {key}"}}, reply, {"retry-after-ms": "1"}
        message = {"role": "assistant", "content": reply}
        return {"choices": [{"finish_reason": "stop", "message": message}]}

    return serving(application)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def write(replies, asked, classes=("arm_swing",)):
        with endpoint(replies, asked) as address:
            writer = Writer(model="some-llm", endpoint=f"{address}/v1?token=a", attempts=3)
            spec = DescriptionSpec(writer=writer, classes=list(classes), kept=tmp_path / "kept")
            describe.main(spec, Context(tmp_path / "out.yaml"))
        return yaml.safe_load((tmp_path / "out.yaml").read_text())

    return write


def test_rate_limits_failures_and_short_replies_are_retried(write, tmp_path):
    asked = []
    record = write([429, 500, "\n".join(FIVE[:3]), 429, "\n".join(FIVE[1:])], asked)
    assert record["descriptions"] == {"arm_swing": FIVE}
    assert record["model"] == "some-llm"
    assert asked == [(f"Bearer {KEY}", record["prompt"].format("arm swing"))] * 5
    assert (tmp_path / "out.yaml").read_text().startswith("# Model-written")


@pytest.mark.parametrize("failure", [500, 400, 401, "Nope."])
def test_what_is_written_survives_a_failure_and_the_key_is_never_shown(write, capsys, failure):
    with pytest.raises(InputError) as error:
        write(["\n".join(FIVE), failure], [], ["first", "second"])
    assert KEY not in str(error.value) + "".join(capsys.readouterr())
    asked = []
    record = write(["\n".join(FIVE)], asked, ["first", "second"])
    assert list(record["descriptions"]) == ["first", "second"]
    ((_, prompt),) = asked
    assert '"second"' in prompt


@pytest.mark.slow
def test_a_real_small_model_writes_five_descriptions(tmp_path):
    writer = Writer(model="HuggingFaceTB/SmolLM2-135M-Instruct")
    describe.main(
        DescriptionSpec(writer=writer, classes=["jumping"], kept=tmp_path),
        Context(tmp_path / "out", 2),
    )
    assert len(set(yaml.safe_load((tmp_path / "out").read_text())["descriptions"]["jumping"])) == 5
