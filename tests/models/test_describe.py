import flask
import pytest
import yaml

from models.core.settings import DescriptionSpec, Writer
from models.text import describe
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
    assert describe.sentences_in(reply) == [FIVE[0], "The knees bend and then straighten."]


def endpoint(replies, asked):
    """Each reply is a status, or a text. It takes no option, such as `seed`, as some do not."""
    application = flask.Flask("llm")

    @application.post("/v1/chat/completions")
    def chat():
        asked.append(
            (flask.request.headers["Authorization"], flask.request.json["messages"][0]["content"])
        )
        assert flask.request.args["token"] == "a"
        if set(flask.request.json) != {"model", "messages"}:
            return {"error": {"message": "unknown field"}}, 400
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if isinstance(reply, int):
            return {"error": {"message": f"no, {asked[-1][0]}"}}, reply, {"retry-after-ms": "1"}
        return {
            "choices": [
                {"finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
            ]
        }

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
    record = write([429, 500, "\n".join(FIVE[:3]), 429, "\n".join(FIVE[1:])], asked := [])
    assert record["descriptions"] == {"arm_swing": FIVE}
    assert (record["model"], asked) == (
        "some-llm",
        [(f"Bearer {KEY}", record["prompt"].format("arm swing"))] * 5,
    )
    assert (tmp_path / "out.yaml").read_text().startswith("# Model-written")


@pytest.mark.parametrize("failure", [500, 400, 401, "Nope."])
def test_what_is_written_survives_a_failure_and_the_key_is_never_shown(write, capsys, failure):
    with pytest.raises(InputError) as error:
        write(["\n".join(FIVE), failure], [], ["first", "second"])
    assert KEY not in str(error.value) + "".join(capsys.readouterr())
    assert list(write(["\n".join(FIVE)], asked := [], ["first", "second"])["descriptions"]) == [
        "first",
        "second",
    ]
    assert ['"second"' in prompt for _, prompt in asked] == [True]


@pytest.mark.slow
def test_a_real_small_model_writes_five_descriptions(tmp_path):
    writer = Writer(model="HuggingFaceTB/SmolLM2-135M-Instruct")
    describe.main(
        DescriptionSpec(writer=writer, classes=["jumping"], kept=tmp_path),
        Context(tmp_path / "out", 2),
    )
    assert len(set(yaml.safe_load((tmp_path / "out").read_text())["descriptions"]["jumping"])) == 5
