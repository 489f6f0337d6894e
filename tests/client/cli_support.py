"""Runs mcp-client, through pipes or on a terminal."""

import contextlib
import fcntl
import json
import os
import select
import subprocess
import termios
import time

from support import BUILD, ENVIRONMENT

CLIENT = BUILD / "bin" / "mcp-client"
PATIENCE = 120


def invocation(args, env):
    """Its home is the test's folder, and it can reach nothing but this machine."""
    command = [CLIENT, "--no-osv", "--loopback-only", *map(str, args)]
    return command, {**ENVIRONMENT, "HOME": os.path.abspath("home"), "TERM": "xterm", **(env or {})}


def client(*args, stdin="", env=None, status=0):
    command, env = invocation(args, env)
    result = subprocess.run(
        command, input=stdin.encode(), capture_output=True, env=env, timeout=PATIENCE
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert result.returncode == status, result
    return result


def client_json(*args, **options):
    return json.loads(client(*args, "--format", "json", **options).stdout)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Terminal:
    """The program on a pseudo-terminal that controls it, so that Ctrl-C is a key."""

    def __init__(self, *args, **streams):
        self.fd, device = os.openpty()
        self.screen, self.seen = "", 0
        command, env = invocation(args, None)
        self.process = subprocess.Popen(
            command,
            env=env,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(device, termios.TIOCSCTTY, 0),
            **{"stdin": device, "stdout": device, "stderr": device, **streams},
        )
        os.close(device)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    def read(self):
        assert select.select([self.fd], [], [], PATIENCE)[0], self.screen
        with contextlib.suppress(OSError):
            more = os.read(self.fd, 65536)
            self.screen += more.decode(errors="replace")
            return bool(more)
        return False

    def answer(self, prompt, keys):
        while prompt not in self.screen[self.seen :]:
            assert self.read(), self.screen
        self.seen = self.screen.index(prompt, self.seen) + len(prompt)
        os.write(self.fd, keys.encode())

    def finish(self, status=0):
        while self.read():
            pass
        assert self.process.wait(PATIENCE) == status, self.screen
        return self.screen
