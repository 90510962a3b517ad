"""A program that ends another as soon as its own input closes, which happens however builder ends."""

import os
import signal
import sys

if __name__ == "__main__":
    sys.stdin.read()
    # To `kill`, a negative number is a whole process group.
    os.kill(int(sys.argv[1]), signal.SIGTERM)
