"""Pipe recordings into `motion-predict --alert` in real time, and time the lines that it prints.

The pipes begin as the command does, so its start-up counts. `benchmarks.alerts` runs this.
"""

import io
import json
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count, cycle, islice
from pathlib import Path
from typing import IO, NamedTuple

import av
import psutil

from benchmarks.cameras import start_on_one_core
from benchmarks.recording import PREDICT, is_timely
from motion.timeline.segments import Segment

SAMPLE_SECONDS = 1.0  # between two looks at the command's memory


class Broadcast(NamedTuple):
    """A recording as MPEG-TS, with its own encoding.

    Attributes:
        chunks: The bytes of each frame, and the second at which a camera would have them.
        seconds: Its length.
        bouts: The true ones of the class that is alerted to.
    """

    chunks: list[tuple[float, bytes]]
    seconds: float
    bouts: list[Segment]


class Pipe(NamedTuple):
    """Plays a broadcast in a loop, for some `seconds` from `began` by `time.monotonic`."""

    path: Path
    broadcast: Broadcast
    began: float
    seconds: float

    def play(self) -> None:
        """Send each frame when it is due, or as soon after as the reader allows."""
        with self.path.open("wb", buffering=0) as file:
            for n_loops in count():
                for due_in_loop, data in self.broadcast.chunks:
                    due = n_loops * self.broadcast.seconds + due_in_loop
                    if due >= self.seconds:
                        return
                    time.sleep(max(self.began + due - time.monotonic(), 0))
                    file.write(data)

    def bouts(self) -> list[Segment]:
        """Return the true bouts that begin while it plays."""
        played = []
        for n_loops in range(int(self.seconds / self.broadcast.seconds) + 1):
            shift = n_loops * self.broadcast.seconds
            for start, end, label in self.broadcast.bouts:
                played.append(Segment(start + shift, end + shift, label))
        return [bout for bout in played if bout.start < self.seconds]


class Line(NamedTuple):
    """An alert: its source, its time there, and when it was printed by `time.monotonic`."""

    video: str
    time: float
    printed: float


class Run(NamedTuple):
    """What one command printed, and its CPU seconds and megabytes at every `SAMPLE_SECONDS`."""

    pipes: list[Pipe]
    lines: list[Line]
    messages: list[str]
    cpu_seconds: list[float]
    megabytes: list[float]


def make_broadcast(path: Path, bouts: list[Segment]) -> Broadcast:
    """Copy a video's packets into MPEG-TS. Each is due once all frames so far have been filmed."""
    file = io.BytesIO()
    chunks = []
    due = 0.0
    seconds = 0.0
    with av.open(path) as video, av.open(file, "w", "mpegts", {"flush_packets": "1"}) as copy:
        source = video.streams.video[0]
        stream = copy.add_stream_from_template(source)
        for packet in video.demux(source):
            if packet.pts is None:
                continue
            shown = float((packet.pts - (source.start_time or 0)) * packet.time_base)
            due = max(due, shown)
            seconds = max(seconds, shown + float((packet.duration or 0) * packet.time_base))
            n_before = file.tell()
            packet.stream = stream
            copy.mux(packet)
            file.seek(n_before)
            chunks.append((due, file.read()))
    return Broadcast(chunks, seconds, bouts)


def run_command(model: Path, label: str, broadcasts: list[Broadcast], seconds: float) -> Run:
    """Have one command on one core follow a pipe for each broadcast. They begin within a second."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(broadcasts) + 2) as pool:
        pipes = []
        for number, broadcast in enumerate(broadcasts):
            began = time.monotonic() + number / len(broadcasts)
            pipes.append(Pipe(Path(folder, f"camera{number}"), broadcast, began, seconds))
            os.mkfifo(pipes[-1].path)
        names = [str(pipe.path) for pipe in pipes]
        command = [*PREDICT, str(model), *names, "--alert", label, "--format", "jsonl"]
        job = start_on_one_core(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert job.stdout is not None
        assert job.stderr is not None
        lines = pool.submit(_read_lines, job.stdout)
        messages = pool.submit(job.stderr.readlines)
        playing = [pool.submit(pipe.play) for pipe in pipes]

        process = psutil.Process(job.pid)
        cpu_seconds = []
        megabytes = []
        while not wait(playing, SAMPLE_SECONDS, "FIRST_COMPLETED").done and job.poll() is None:
            cpu_seconds.append(sum(process.cpu_times()[:2]))
            megabytes.append(process.memory_info().rss / 1e6)
        if job.wait():
            for pipe in pipes:  # or a writer would wait for its reader for ever
                os.close(os.open(pipe.path, os.O_RDONLY | os.O_NONBLOCK))
            raise SystemExit("".join(messages.result()))
        return Run(pipes, lines.result(), messages.result(), cpu_seconds, megabytes)


def _read_lines(output: IO[str]) -> list[Line]:
    alerts = map(json.loads, output)
    return [Line(alert["video"], alert["time"], time.monotonic()) for alert in alerts]


def print_delays(runs: list[Run]) -> None:
    """Print the time from each true start, and from each alert's own frame, to its line."""
    delays = []
    lags = []
    n_bouts = 0
    n_false = 0
    for run in runs:
        for pipe in run.pipes:
            lines = [line for line in run.lines if line.video == str(pipe.path)]
            bouts = pipe.bouts()
            n_bouts += len(bouts)
            n_false += sum(not any(is_timely(line.time, b) for b in bouts) for line in lines)
            lags += [line.printed - pipe.began - line.time for line in lines]
            for bout in bouts:
                printed = [line.printed for line in lines if is_timely(line.time, bout)]
                if printed:
                    delays.append(max(min(printed) - pipe.began - bout.start, 0))

    messages = [message for run in runs for message in run.messages]
    print(f"  {len(delays)} of {n_bouts} found, with {n_false} false alerts")
    print(f"  from a true start to its line: {_spread(delays)}")
    print(f"  from an alert's own frame to its line: {_spread(lags)}")
    print(f"  {len(messages)} warnings, of gaps, lateness or anything else", flush=True)
    print(*(f"    {message}" for message in messages), sep="", end="")


def _spread(seconds: list[float]) -> str:
    if not seconds:
        return "none"
    return f"median {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s"


def measure_single_pipes(model: Path, truth: dict[Path, list[Segment]], label: str) -> None:
    """Play each recording once, into a command of its own."""
    broadcasts = [make_broadcast(path, bouts) for path, bouts in truth.items()]
    print(f"one pipe at a time, {sum(each.seconds for each in broadcasts):.0f} s in all:")
    print_delays([run_command(model, label, [each], each.seconds) for each in broadcasts])


def measure_many_pipes(
    model: Path, truth: dict[Path, list[Segment]], label: str, n_cameras: int, seconds: float
) -> None:
    """Play the recordings in loops, into one command. Its load counts after the first quarter."""
    broadcasts = [make_broadcast(path, bouts) for path, bouts in truth.items()]
    run = run_command(model, label, list(islice(cycle(broadcasts), n_cameras)), seconds)
    quarter = len(run.megabytes) // 4
    steady = run.cpu_seconds[quarter:]
    share = (steady[-1] - steady[0]) / ((len(steady) - 1) * SAMPLE_SECONDS)
    sizes = ", ".join(f"{run.megabytes[number * quarter - 1]:.0f}" for number in (1, 2, 3, 4))
    print(f"{n_cameras} pipes for {seconds:g} s: {share:.0%} of one core; {sizes} MB by quarter")
    print_delays([run])
