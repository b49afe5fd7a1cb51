"""Runs a command and, once it has a worker, sends a signal to the worker or to the command.

    send_signal.py worker|parent SIGNAL COMMAND...

Prints the command's exit status. Fails if a worker outlives the command.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def get_state_and_parent(pid: int) -> tuple[str, int]:
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return "X", 0
    return fields[0], int(fields[1])


def find_workers(parent_pid: int) -> list[int]:
    """Returns the worker PIDs of `parent_pid`. A child forked to run git has the same executable
    until it calls exec, but only one thread."""
    workers = []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        try:
            is_child = get_state_and_parent(pid)[1] == parent_pid
            if is_child and len(os.listdir(f"/proc/{pid}/task")) > 1:
                if os.path.samefile(f"/proc/{pid}/exe", f"/proc/{parent_pid}/exe"):
                    workers.append(pid)
        except OSError:
            continue
    return workers


def main() -> None:
    recipient, signal_name, *command = sys.argv[1:]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # The command must not ignore it.
    process = subprocess.Popen(command)
    while not (workers := find_workers(process.pid)):
        if process.poll() is not None:
            sys.exit("the command exited before it started a worker")
        time.sleep(0.002)
    if recipient == "parent":
        # A stopped worker cannot exit by itself, so only the parent can cause its termination.
        os.kill(workers[0], signal.SIGSTOP)
    os.kill(workers[0] if recipient == "worker"
            else process.pid, signal.Signals["SIG" + signal_name])
    print(f"exit {process.wait()}")
    deadline = time.monotonic() + 30
    while alive := [pid for pid in workers if get_state_and_parent(pid)[0] not in "XZ"]:
        if time.monotonic() > deadline:
            os.kill(alive[0], signal.SIGKILL)
            sys.exit(f"worker {alive[0]} is still running 30 s after the command exited")
        time.sleep(0.01)


if __name__ == "__main__":
    main()
