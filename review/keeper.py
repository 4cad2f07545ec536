"""Runs the embedded Redis for as long as any command uses it, even if that command is killed.

A script, on the standard library alone so that it starts fast. Run it in the data folder as
`keeper.py SERVER_LOCK_FD COMMAND...`.
"""

import fcntl
import os
import signal
import subprocess
import sys
import threading

USERS_LOCK = "users.lock"


def keep(server_lock: int, command: list[str]) -> None:
    unused = threading.Event()

    def start() -> subprocess.Popen[bytes]:
        # The server inherits the lock, so that no second one opens its files if this process is killed.
        return subprocess.Popen(command, pass_fds=[server_lock])

    def stop_when_unused() -> None:
        # Held until this process ends: a new command waits for the files to be closed.
        fcntl.flock(os.open(USERS_LOCK, os.O_RDONLY), fcntl.LOCK_EX)
        with changing:
            unused.set()
            server.terminate()

    changing = threading.Lock()
    server = start()
    threading.Thread(target=stop_when_unused, daemon=True).start()
    while server.wait() == -signal.SIGKILL:
        with changing:
            if unused.is_set():
                return
            server = start()


if __name__ == "__main__":
    keep(int(sys.argv[1]), sys.argv[2:])
