"""What the trials share: forking processes, limiting their memory, and damaging files."""

import os
import resource
import signal
import sys
import time
import traceback


def forked(work, *arguments, output=None):
    """The id of a process that runs `work`, and writes what it prints to `output`."""
    sys.stdout.flush()
    if pid := os.fork():
        return pid
    code = 1
    try:
        if output:
            descriptor = os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
            os.dup2(descriptor, 1)
            os.dup2(descriptor, 2)
        work(*arguments)
        code = 0
    except SystemExit as stop:
        code = int(stop.code or 0)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(code)


def ended(pid, within_seconds=600):
    """Its exit code. If it is still running by then, it is killed."""
    deadline = time.monotonic() + within_seconds
    while not (found := os.waitpid(pid, os.WNOHANG))[0]:
        if time.monotonic() > deadline:
            os.kill(pid, signal.SIGKILL)
        time.sleep(0.002 if within_seconds < 60 else 0.02)
    return os.waitstatus_to_exitcode(found[1])


def cap_memory(more_bytes):
    """No more than this may be taken, on top of what this process holds."""
    with open("/proc/self/statm") as file:  # noqa: PTH123
        held = int(file.read().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (held + more_bytes, resource.RLIM_INFINITY))


def damaged(data, random):
    """As a flat battery, a bad card or a broken copy leaves a file. Ends are hit often: headers are there."""
    size, data = len(data), bytearray(data)

    def place():
        near = random.randrange(min(size, 2000))
        return random.choice([random.randrange(size), random.randrange(size), near, size - 1 - near])

    start, length = place(), random.choice([1, 4, 16, 512, 4096])
    how = random.choice(
        ["cut short", "cut short", "bits", "bits", "noise", "zeros", "ones", "hole", "repeat"]
    )
    if how == "cut short":
        del data[start:]
    elif how == "bits":
        for _ in range(random.choice([1, 5, 50])):
            data[place()] ^= 1 << random.randrange(8)
    else:
        piece = data[start : start + length]
        data[start : start + length] = {
            "noise": random.randbytes(len(piece)),
            "zeros": bytes(len(piece)),
            "ones": b"\xff" * len(piece),
            "hole": b"",
            "repeat": piece * 2,
        }[how]
    return bytes(data)
