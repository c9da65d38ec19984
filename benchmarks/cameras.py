"""How many 640x480 cameras at 25 fps one core keeps up with, an event's delay, and memory.

Each camera is a pipe of H.264, made of a table's clips. `motion-predict` is held to one core.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

import av
import psutil

from benchmarks.recording import (
    FPS,
    KEY_FRAME_INTERVAL,
    Action,
    covering_event,
    join_clips,
    predict_command,
)
from benchmarks.timing import machine
from motion.core.files import digest
from motion.datasets.read import read_path
from motion.predict.results import Event

SIZE = (640, 480)
NOISE = 3  # grey levels
N_CLIPS = 20
PACED_SECONDS = 60
MAX_BEHIND_SECONDS = 2.0  # from the last frame to the last event, for a core that keeps up
# A delay counts if its action starts after the warm-up, and its event ends near the action's end
# and not near the stream's.
WARM_UP_SECONDS = 5
END_TOLERANCE_SECONDS = 2


class Recording(NamedTuple):
    """A video as the bytes of each frame, and what truly happens in it."""

    frames: list[bytes]
    actions: list[Action]

    @property
    def seconds(self) -> float:
        """Its length."""
        return len(self.frames) / FPS


@dataclass
class PipeCamera:
    """Plays a recording into a named pipe in real time, in a loop.

    Attributes:
        first_frame: The key frame that it starts from.
        offset: The seconds for which it waits at first, so that cameras do not send in step.
        began: When it sent its first frame, by `time.monotonic`.
    """

    pipe: Path
    recording: Recording
    first_frame: int
    offset: float
    began: float = 0.0

    def play(self, all_open: threading.Barrier) -> None:
        """Send frames for `PACED_SECONDS`, once every camera's pipe has its reader."""
        frames = self.recording.frames
        with self.pipe.open("wb", buffering=0) as file:
            all_open.wait()
            self.began = time.monotonic() + self.offset
            for number in range(PACED_SECONDS * FPS):
                time.sleep(max(self.began + number / FPS - time.monotonic(), 0))
                file.write(frames[(self.first_frame + number) % len(frames)])

    def delays(self, printed_at: dict[Event, float]) -> list[float]:
        """Return the seconds from the end of each of its actions until its event was printed."""
        events = [event for event in printed_at if event.video == str(self.pipe)]
        skipped = self.first_frame / FPS
        delays = []
        for start, end, label in self.recording.actions:
            action = Action(start - skipped, end - skipped, label)
            event = covering_event(action, events)
            if event is None or action.start <= WARM_UP_SECONDS:
                continue
            ends_with_action = abs(event.end - action.end) < END_TOLERANCE_SECONDS
            if ends_with_action and PACED_SECONDS - event.end > END_TOLERANCE_SECONDS:
                delays.append(printed_at[event] - self.began - action.end)
        return delays


def make_recording(table: Path, path: Path, pause: float) -> Recording:
    """Join some of a table's clips, and print the result's bit rate and the cost of decoding it."""
    clips = sorted(read_path(table).clips, key=lambda clip: digest(clip.id))[:N_CLIPS]
    actions = join_clips(clips, path, pause, SIZE, NOISE)
    positions = []  # of each frame in the file
    with av.open(str(path)) as video:
        started = time.process_time()
        video.streams.video[0].codec_context.thread_count = 1
        for packet in video.demux(video=0):
            if packet.size:
                packet.decode()
                positions.append(packet.pos)
        decoding_seconds = time.process_time() - started

    data = path.read_bytes()
    bounds = [0, *positions[1:], len(data)]  # the file's header goes with the first frame
    recording = Recording([data[start:end] for start, end in pairwise(bounds)], actions)
    print(
        f"pauses of {pause:g} s: {len(data) * 8e-6 / recording.seconds:.2f} Mbit/s;",
        f"decoding alone would serve {recording.seconds / decoding_seconds:.0f} cameras",
    )
    return recording


def start_on_one_core(command: list[str], **options: Any) -> subprocess.Popen:
    """Start a command that is held to the last core. `options` are those of `Popen`."""
    core = max(os.sched_getaffinity(0))
    return subprocess.Popen(["taskset", "-c", str(core), *command], **options)


def peak_megabytes(pid: int) -> float:
    """Return the most memory that a running process has had resident."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    _, kibibytes, _ = next(line for line in lines if line.startswith("VmHWM")).split()
    return int(kibibytes) * 1.024e-3


def measure_at_full_speed(model: Path, recording: Recording, minutes: float) -> None:
    """Pipe a recording in again and again. CPU time counts from the end of its first round."""
    command = predict_command(model, "-")
    job = start_on_one_core(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    assert job.stdin is not None
    process = psutil.Process(job.pid)
    data = b"".join(recording.frames)
    n_rounds = max(round(60 * minutes / recording.seconds), 2)
    cpu_seconds = []
    megabytes = []
    for _ in range(n_rounds):
        job.stdin.write(data)
        times = process.cpu_times()
        cpu_seconds.append(times.user + times.system)
        megabytes.append(process.memory_info().rss / 1e6)
    peak = peak_megabytes(job.pid)
    job.communicate()
    assert job.returncode == 0

    speed = (n_rounds - 1) * recording.seconds / (cpu_seconds[-1] - cpu_seconds[0])
    quarter = max(n_rounds // 4, 1)
    print(
        f"  {n_rounds * recording.seconds / 60:.0f} minutes at full speed:",
        f"{speed:.1f} times real time; {peak:.0f} MB at most,",
        f"{statistics.mean(megabytes[:quarter]):.0f} in the first quarter",
        f"and {statistics.mean(megabytes[-quarter:]):.0f} in the last",
        flush=True,
    )


def make_cameras(recording: Recording, n_cameras: int, folder: Path) -> list[PipeCamera]:
    """Return cameras that each start from another key frame of a recording."""
    cameras = []
    for number in range(n_cameras):
        pipe = Path(tempfile.mkdtemp(dir=folder), "camera")
        os.mkfifo(pipe)
        frame = number * len(recording.frames) // n_cameras
        key_frame = frame - frame % KEY_FRAME_INTERVAL
        cameras.append(PipeCamera(pipe, recording, key_frame, offset=number / n_cameras))
    return cameras


def read_timed_events(lines: IO[bytes]) -> dict[Event, float]:
    """Return each event of a command's output, with when it came by `time.monotonic`."""
    return {Event(**json.loads(line)): time.monotonic() for line in lines}


def measure_in_real_time(model: Path, cameras: list[PipeCamera]) -> bool:
    """Have one core follow some cameras, print how it did, and tell whether it kept up."""
    command = predict_command(model, *(camera.pipe for camera in cameras))
    job = start_on_one_core(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert job.stdout is not None
    assert job.stderr is not None
    all_open = threading.Barrier(len(cameras))
    with ThreadPoolExecutor(len(cameras) + 2) as pool:
        events = pool.submit(read_timed_events, job.stdout)
        messages = pool.submit(job.stderr.read)
        for playing in [pool.submit(camera.play, all_open) for camera in cameras]:
            playing.result()
        last_frame_at = time.monotonic()
        megabytes = psutil.Process(job.pid).memory_info().rss / 1e6
    behind = time.monotonic() - last_frame_at
    job.communicate()

    delays = []
    for camera in cameras:
        delays += camera.delays(events.result())
    n_drops = messages.result().count(b"dropped")
    spread = f"{statistics.median(delays):.2f} s, at most {max(delays):.2f}" if delays else "none"
    print(
        f"  {len(cameras)} in real time: {n_drops} drops, {behind:.1f} s behind at the end,",
        f"{megabytes:.0f} MB; delay of {len(delays)} events: {spread}",
        flush=True,
    )
    return job.returncode == 0 and n_drops == 0 and behind < MAX_BEHIND_SECONDS


def main() -> None:
    """Run the benchmark, as the command line says."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("table", type=Path, help="a clip table, or a folder of clips")
    parser.add_argument("--minutes", type=float, default=60, help="of stream, for memory")
    parser.add_argument(
        "--cameras", type=int, nargs="+", default=[1, 4, 5, 6, 8, 12, 16, 20, 24, 28]
    )
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        for pause in (0, 4):
            recording = make_recording(options.table, Path(folder, "footage.ts"), pause)
            measure_at_full_speed(options.model, recording, options.minutes)
            for n_cameras in options.cameras:
                cameras = make_cameras(recording, n_cameras, Path(folder))
                if not measure_in_real_time(options.model, cameras):
                    break


if __name__ == "__main__":
    main()
