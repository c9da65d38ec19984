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
    """Serve the replies in turn, and then the last again. Each is an error's status, a text,
    or a whole response as a body and a status.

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
        if isinstance(reply, tuple):
            return reply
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


def failure(status=400, **error):
    return {"error": error}, status


def completion(finish_reason="stop", **message):
    return {"choices": [{"finish_reason": finish_reason, "message": message}]}, 200


def classes_in(asked):
    return [prompt.split('"')[1] for _, prompt in asked]


GOOD = "\n".join(FIVE)
AZURE = failure(code="content_filter", param="prompt", message=f"It was\nfiltered for {KEY}.")
# Each refusal, the reason that is to be shown, and how often it is worth asking.
REFUSALS = {
    "Azure": (AZURE, "HTTP 400 (content_filter): It was filtered for [key].", 1),
    "OpenAI": (failure(code="invalid_prompt", message="Not this."), "Not this.", 1),
    "a proxy": (failure(code="400", message="ContentPolicyViolationError"), "ContentPolicy", 1),
    "a 403": (({"error": "It breaks usage guidelines"}, 403), "breaks usage guidelines", 1),
    "a stopped reply": (completion("content_filter", content=GOOD), "by a content filter", 3),
    "no message": (({"choices": [{"finish_reason": "content_filter"}]}, 200), "content filter", 3),
    "a refusal": (completion(content=None, refusal="That is violent."), "That is violent.", 3),
    "no content": (completion(content=None), "its reply was empty", 3),
    "no choices": (({"choices": []}, 200), "its reply was empty", 3),
    "in words": (f"I can't help with that.\n{GOOD}", "I can't help with that.", 3),
}


@pytest.mark.parametrize("kind", REFUSALS)
def test_a_refused_class_is_named_and_the_others_are_kept(write, tmp_path, kind):
    refusal, reason, n_asked = REFUSALS[kind]
    classes = ["slapping", "waving", "jogging"]
    asked = []
    with pytest.raises(InputError, match=r"did not describe slapping \(.*text.overrides") as error:
        write([*[refusal] * n_asked, GOOD], asked, classes)
    assert reason in str(error.value)
    assert classes_in(asked) == ["slapping"] * n_asked + ["waving", "jogging"]
    assert not (tmp_path / "out.yaml").exists()

    asked = []
    assert write([GOOD], asked, classes)["descriptions"] == dict.fromkeys(classes, FIVE)
    assert classes_in(asked) == ["slapping"]


def test_every_refused_class_is_named_with_its_own_reason(write):
    replies = [*[AZURE] * 5, GOOD, failure(code="1301", message="Unsafe."), GOOD]
    with pytest.raises(InputError, match=r"a, b, c, d, e \(.*filtered.*\); g \(.*Unsafe.\)\. The"):
        write(replies, [], "abcdefgh")


def test_a_reply_that_was_filtered_once_is_asked_for_again(write):
    filtered = completion("content_filter", content="The fist strikes the other person.")
    assert write([filtered, GOOD], [])["descriptions"] == {"arm_swing": FIVE}


@pytest.mark.parametrize(
    "error",
    [
        failure(code="model_not_found", message="There is no such model."),
        failure(code="unknown_parameter", message="There is no such key as safety_settings."),
        failure(404, code="DeploymentNotFound", message="There is no such deployment."),
    ],
)
def test_an_error_that_every_class_would_get_stops_at_once(write, error):
    asked = []
    with pytest.raises(InputError, match=r"stopped at the class a, .*There is no such"):
        write([error], asked, "abc")
    assert classes_in(asked) == ["a"]


def test_an_account_that_runs_dry_stops_the_job(write):
    asked = []
    with pytest.raises(InputError, match=r"stopped at the class c, .*No credit"):
        write([GOOD, failure(message="No credit is left.")], asked, "abcde")
    assert classes_in(asked) == ["a", "b", "c"]


@pytest.mark.slow
def test_a_real_small_model_writes_five_descriptions(tmp_path):
    writer = Writer(model="HuggingFaceTB/SmolLM2-135M-Instruct")
    describe.main(
        DescriptionSpec(writer=writer, classes=["jumping"], kept=tmp_path),
        Context(tmp_path / "out", 2),
    )
    assert len(set(yaml.safe_load((tmp_path / "out").read_text())["descriptions"]["jumping"])) == 5
