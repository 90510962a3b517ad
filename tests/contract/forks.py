"""`python forks.py SOCKET` imports builder once, and runs each command that it is sent in a fork of itself.

Most of a short command's time goes to its imports, and these tests run some eighty commands.
"""

import gc
import io
import json
import os
import socketserver
import sys
import traceback
from contextlib import redirect_stdout

from inside import options

from builder.cli import main


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


class Command(socketserver.StreamRequestHandler):
    def handle(self):
        asked = json.loads(self.rfile.readline())
        os.chdir(asked["cwd"])
        os.environ.update(asked["variables"])
        sys.argv[1:] = asked["arguments"]
        for stream, path in zip((sys.stdout, sys.stderr), asked["outputs"], strict=True):
            os.dup2(os.open(path, os.O_WRONLY), stream.fileno())
        status = exit_status()
        sys.stdout.flush()
        sys.stderr.flush()
        self.wfile.write(str(status).encode())


def exit_status():
    try:
        main()
    except SystemExit as ending:
        return ending.code or 0
    except Exception:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    address = sys.argv[1]
    # Listing the options imports every command, and explaining any text compiles the patterns of `explain`.
    options()
    sys.argv[1:] = ["explain", __file__]
    with redirect_stdout(io.StringIO()):
        exit_status()
    gc.freeze()
    with Server(address, Command) as server:
        print("listening", flush=True)
        server.serve_forever()
