"""Any part of a camera's address but its host may be its key."""

import socket
import traceback
from itertools import islice

import pytest

from motion import InputError
from motion.cli import predict_main as main
from motion.video.sources import cameras
from tests.saved import recording, small_model, write_model
from tests.servers import Camera

SECRET = "s3cr3t"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(cameras, "RETRY_SECONDS", (0.01,))


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("rtsp://door/s3cr3t", "rtsp://door"),
        ("rtsps://door:7441/s3cr3t?enableSrtp", "rtsps://door:7441"),
        ("rtsp://door?s3cr3t", "rtsp://door"),
        ("rtsp://ann:p@ss@door:554/a", "rtsp://door:554"),
        ("rtsp://ann:p/ss@door/a", "rtsp://door"),
        ("rtsp://ann:p/ss@door/s3@cr3t", "rtsp://..."),
        ("rtsp://door/user=ann_password=x_stream=0.sdp", "rtsp://door"),
        ("rtsp://door/a?to=rtsp://b", "rtsp://door"),
        ("rtsp://[::1]:554/a@b", "rtsp://[::1]:554"),
        ("front door=rtsp://door/a?b=c", "front door"),
        ("/dev/video0", "/dev/video0"),
    ],
)
def test_a_camera_is_named_by_its_host_or_by_the_user(address, name):
    assert cameras.CameraSource(address, patient=False).name == name


@pytest.mark.slow
def test_two_cameras_of_one_host_are_told_apart_without_their_paths(tmp_path, caplog):
    with Camera((recording("still 1, left 1.2, still 1"), False), speed=8) as camera:
        host = camera.address.removesuffix("/door")
        addresses = [f"{host}/{SECRET}a", f"{host}/{SECRET}b"]
        events = small_model(tmp_path).watch(camera=addresses)
        names = {event.video for event in islice(events, 10)}
        events.close()
    assert names == {f"{host} 1", f"{host} 2"}
    assert "Opening it again" in caplog.text
    assert SECRET not in caplog.text


def test_no_error_shows_the_path(tmp_path, capfd, caplog):
    model = str(write_model(tmp_path / "model"))
    outputs = []
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unheard.getsockname()[1]}/{SECRET}"
        for mistake in (
            ["--camera", f"rtsp://{place}"],
            ["--camera", f"http://{place}"],
            ["--camera", f"ann:{SECRET}@{place}"],
            [f"rtsp://{place}"],
            [f"http://{place}"],
            [f"rtsp:/{place}"],
            ["-", f"--cmaera=rtsp://{place}"],
        ):
            with pytest.raises(SystemExit) as ended:
                main([model, "--events", *mistake])
            outputs.append("".join([str(ended.value), *capfd.readouterr()]))
        with pytest.raises(InputError, match="refused") as error:
            list(small_model(tmp_path).watch(camera=f"rtsp://{place}"))
    for output in outputs:
        assert "127.0.0.1" in output or "--cmaera" in output
        assert SECRET not in output
    assert SECRET not in caplog.text
    assert SECRET not in "".join(traceback.format_exception(error.value))
