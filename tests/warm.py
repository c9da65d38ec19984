"""Start jobs from a Python that has imported the heavy libraries already.

A tiny job spends most of its time importing torch. So a test's jobs find a shell function `python`,
which has this server fork for them. It holds none of our modules: each job loads its own.
Compute nodes may be offline, so a job that runs on one is killed if it reaches for the network.

    python warm.py SOCKET             serves
    python warm.py SOCKET ARGUMENT... runs `-m MODULE ...` or `-c CODE ...` there
"""

import json
import os
import socket
import sys

LIBRARIES = """
    av cv2 fsspec matplotlib.figure numba open_clip pandas pydantic scipy.stats sklearn.linear_model
    sklearn.metrics timm torch._dynamo transformers.models.auto.modeling_auto
    transformers.models.auto.tokenization_auto transformers.models.bert.modeling_bert zarr
"""
ON_THE_LOGIN_NODE = {"models.text.describe", "models.backbones.download", "models.text.bank"}
ON_THE_LOGIN_NODE |= {"models.download", "models.text"}  # as the releases that tests run name them


def refuse_network(event, arguments):
    """An audit hook. Libraries would catch an error, and go on from their caches."""
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host != "127.0.0.1":
        print(f"this job is offline, and asked for {host}", file=sys.stderr, flush=True)
        os._exit(1)


def ask(address, arguments):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(json.dumps([arguments, os.getcwd(), dict(os.environ)]).encode() + b"\n")
        return int(server.recv(16) or 1)


def serve(address):
    import gc
    import importlib
    import signal

    for library in LIBRARIES.split():
        importlib.import_module(library)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.create_server(address, family=socket.AF_UNIX)
    print("ready", flush=True)
    while True:
        client, _ = listener.accept()
        if not os.fork():
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            try:
                client.sendall(b"%d" % run(client))
            finally:
                os._exit(0)
        client.close()


def run(client):
    import runpy
    import traceback

    for number, file in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(file, number)
    arguments, folder, environment = json.loads(client.makefile().readline())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.environ.pop("MOTIONLAB_FORK_SERVER", None)  # which would import the libraries again
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    how, *sys.argv = arguments[arguments[0] == "-P" :]
    if ON_THE_LOGIN_NODE.isdisjoint(sys.argv):
        sys.addaudithook(refuse_network)
    try:
        if how == "-m":
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            exec(sys.argv[0], {})
    except SystemExit as end:
        if end.code:
            print(end.code, file=sys.stderr)
            return 1
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


if __name__ == "__main__":
    sys.exit(ask(sys.argv[1], sys.argv[2:]) if sys.argv[2:] else serve(sys.argv[1]))
