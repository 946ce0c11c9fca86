"""Jobs under real Celery workers, on the embedded defaults and on PostgreSQL with Redis."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from dashboard.management.commands.serve import worker_command
from tests.installation import Installation, free_port, listening, wait_for
from tests.needs import program

WORKS = 1200


@contextmanager
def office_services():
    redis, initdb, postgres = map(program, ("redis-server", "initdb", "postgres"))
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    database_port, broker_port = free_port(), free_port()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        if user:
            shutil.chown(folder, user)
        quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "user": user}
        data = Path(folder, "data")
        subprocess.run(
            [initdb, "-D", data, "-U", "test", "-A", "trust", "-E", "UTF8", "-N"], check=True, **quiet
        )
        for command in (
            [postgres, "-D", data, "-p", str(database_port), "-h", "127.0.0.1", "-k", folder, "-F"],
            [redis, "--port", str(broker_port), "--bind", "127.0.0.1", "--save", ""],
        ):
            stack.callback(stack.enter_context(subprocess.Popen(command, **quiet)).terminate)
        ready = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(database_port)]
        wait_for(lambda: listening(broker_port) and subprocess.run(ready).returncode == 0)
        yield {
            "DATABASE_URL": f"postgres://test@127.0.0.1:{database_port}/postgres",
            "REDIS_URL": f"redis://127.0.0.1:{broker_port}/0",
        }


class Office(Installation):
    def start_worker(self):
        self.worker = self.start(worker_command(f"test{len(self.started)}", "default", 2))

    def start_run(self):
        return self.api("post", "runs/", json={"project": self.project, "study": "renewal"})

    def child_at_work(self, run):
        """Waits until the run is well under way, and returns the process that does it."""

        def stage():
            return (self.api("get", f"jobs/{run['job']['id']}/")["stage"] or {}).get("code")

        wait_for(lambda: stage() in ("renewal.training", "renewal.deciding"))
        [child] = self.worker.children()
        return child

    def stored(self, run):
        """The job's attempts, and the rows of all of them."""
        code = "from planning.runs.models import *; run = Run.objects.get(pk={id})\n"
        code += "print(run.job.attempt, Row.objects.filter(run=run, table='works').count())"
        return tuple(map(int, self.python(code.format(**run)).split()))

    def published_rows(self, run):
        response = self.http.get(f"{self.address}/api/runs/{run['id']}/tables/works/")
        return response.json()["count"] if response.ok else None


@pytest.fixture(scope="module", params=["sqlite", "postgresql_and_redis"])
def office(request, tmp_path_factory):
    with ExitStack() as stack:
        services = stack.enter_context(office_services()) if request.param != "sqlite" else {}
        site = stack.enter_context(
            Office(tmp_path_factory.mktemp("home"), CITYSTRATA_STALE_SECONDS="5", **services)
        )
        assert site.manage("migrate").returncode == 0
        site.python("from dashboard.management.commands.serve import make_queues; make_queues()")
        site.start(
            [
                sys.executable,
                "-m",
                "waitress",
                f"--listen=127.0.0.1:{site.port}",
                "dashboard.wsgi:application",
            ]
        )
        site.start_worker()
        site.sign_in()
        wait_for(lambda: listening(site.port))
        site.project = site.api("post", "projects/", json={"name": "Jobs"})["id"]
        works = "id,category,section,depth_m,area_m2\n"
        works += "".join(f"{n},UP4,M1,{5 if n % 2 else 40},{n if n % 4 else ''}\n" for n in range(WORKS))
        upload = {"data": {"project": site.project, "role": "works"}, "files": {"file": ("works.csv", works)}}
        assert site.ended(site.api("post", "datasets/", **upload)["job"])["state"] == "done"
        yield site


def test_a_run_whose_worker_is_killed_is_finished_once_by_the_next(office):
    run = office.start_run()
    child = office.child_at_work(run)
    office.worker.kill()
    wait_for(lambda: not child.is_running() or child.status() == "zombie")
    assert office.published_rows(run) is None
    office.start_worker()
    assert office.ended(run["job"])["state"] == "done"
    assert office.stored(run) == (2, WORKS)


def test_a_run_whose_process_keeps_being_killed_fails_readably(office):
    run = office.start_run()
    for _ in range(3):
        [child] = wait_for(office.worker.children)
        child.kill()
        wait_for(lambda child=child: not child.is_running())
    job = office.ended(run["job"])
    assert job["state"] == "failed"
    assert "3 times" in job["error"]["text"]


def test_a_job_delivered_twice_runs_once(office):
    run = office.start_run()
    ring = "from planning.jobs.lifecycle import *; job = Job.objects.get(pk={id}); ring(job); ring(job)"
    office.python(ring.format(**run["job"]))
    assert office.ended(run["job"])["state"] == "done"
    assert office.stored(run) == (1, WORKS)

    def count(**filters):
        return office.api("get", f"runs/{run['id']}/tables/works/", params=filters)["count"]

    # Filters go through each database's own JSON functions. Blank areas are neither large nor small.
    assert count(status="none") == WORKS // 2
    assert (count(area_m2_max=10), count(area_m2_min=WORKS - 3), count(id="7")) == (8, 3, 1)
    assert count(close_call="true") + count(close_call="false") == WORKS


def test_cancel_kills_the_work_and_retry_finishes_it(office):
    run = office.start_run()
    child = office.child_at_work(run)
    child.suspend()  # So that only the worker can end it.
    assert office.api("post", f"jobs/{run['job']['id']}/cancel/")["state"] == "cancelled"
    wait_for(lambda: not child.is_running())
    assert office.published_rows(run) is None
    office.api("post", f"jobs/{run['job']['id']}/retry/")
    assert office.ended(run["job"])["state"] == "done"
    assert office.published_rows(run) == WORKS


def test_the_queues_exist_before_any_process_can_race_to_make_them(tmp_path):
    with Installation(tmp_path) as site:
        site.python("from dashboard.management.commands.serve import make_queues; make_queues()")
    with closing(sqlite3.connect(next(tmp_path.rglob("broker.sqlite3")))) as broker:
        names = {name for (name,) in broker.execute("select name from kombu_queue")}
    assert names == {"default", "vision", "forecast"}
