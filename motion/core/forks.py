"""Ask the workflow's fork server to run a job. `fork_server.py` is the other side.

The request is the job's standard streams, and then one line of JSON. The reply is its exit status.
"""

import json
import os
import signal
import socket
import struct
import sys

# Holds the server's name, a space, and the Python that it runs.
SERVER_VARIABLE = "MOTIONLAB_FORK_SERVER"
STANDARD_STREAMS = [0, 1, 2]
_CREDENTIALS = struct.Struct("iII")  # of a socket's peer: its process, user and group


def find_server() -> str | None:
    """Return the name of the server, unless there is none, or it runs another Python than ours."""
    name, _, python = os.environ.get(SERVER_VARIABLE, "").partition(" ")
    return name if python == sys.executable else None


def socket_address(name: str) -> str:
    """Return a server's place among Linux's abstract sockets, which leave no file behind."""
    return f"\0motionlab/forks/{name}"


def is_same_user(connection: socket.socket) -> bool:
    """Tell whether the other end is this user's. Anyone on the machine can reach the address."""
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    _, user, _ = _CREDENTIALS.unpack(peer)
    return user == os.geteuid()


def run_in_fork(server: str, arguments: list[str]) -> None:
    """Have the server run a job with this process's streams, folder and environment.

    This process then ends as the job did, with its status or by its signal.
    """
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            status = _request(connection, server, arguments)
        except ConnectionError:
            sys.exit("error: the process that starts the workflow's jobs has ended")
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    sys.exit(status)


def _request(connection: socket.socket, server: str, arguments: list[str]) -> int:
    """Return the job's exit status, or minus the number of the signal that ended it."""
    connection.connect(socket_address(server))
    if not is_same_user(connection):
        raise ConnectionRefusedError
    request = {"arguments": arguments, "folder": os.getcwd(), "environment": dict(os.environ)}
    socket.send_fds(connection, [b"\0"], STANDARD_STREAMS)
    connection.sendall(json.dumps(request).encode() + b"\n")

    # Hanging up interrupts the job. The reply still comes, once it has cleaned up.
    signal.signal(signal.SIGINT, lambda *_: connection.shutdown(socket.SHUT_WR))
    reply = connection.makefile("rb").read()
    if not reply:
        raise ConnectionResetError
    return int(reply)
