"""PostgreSQL and Redis, started on loopback for a test."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.installation import free_port, listening, wait_for
from tests.needs import program


class Redis:
    def __init__(self, folder, password):
        self.port, self.folder, self.password = free_port(), folder, password

    def start(self):
        options = [
            "--port",
            str(self.port),
            "--bind",
            "127.0.0.1",
            "--save",
            "",
            "--requirepass",
            self.password,
        ]
        self.process = subprocess.Popen(
            [program("redis-server"), *options], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_for(lambda: listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def office_services():
    """Gives the environment that names both, and the Redis."""
    initdb, postgres = map(program, ("initdb", "postgres"))
    user, port = (
        "postgres" if os.geteuid() == 0 else None,
        str(free_port()),
    )  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        if user:
            shutil.chown(folder, user)
        quiet, data = {"cwd": folder, "stdout": subprocess.DEVNULL, "user": user}, Path(folder, "data")
        subprocess.run(
            [initdb, "-D", data, "-U", "test", "-A", "trust", "-E", "UTF8", "-N"], check=True, **quiet
        )
        command = [postgres, "-D", data, "-p", port, "-h", "127.0.0.1", "-k", folder, "-F"]
        stack.callback(stack.enter_context(subprocess.Popen(command, **quiet)).send_signal, signal.SIGINT)
        (redis := Redis(folder, "loopback")).start()
        stack.callback(redis.stop)
        wait_for(
            lambda: (
                subprocess.run([program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", port]).returncode == 0
            )
        )
        database, broker = (
            f"postgres://test@127.0.0.1:{port}/postgres",
            f"redis://:loopback@127.0.0.1:{redis.port}/0",
        )
        yield {"DATABASE_URL": database, "REDIS_URL": broker}, redis
