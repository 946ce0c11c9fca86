"""The first start, stopping, and an installed wheel."""

import re
import signal
import socket
import subprocess
import sys

import psutil

from tests.installation import Installation, listening, wait_for
from tests.needs import ROOT


def test_the_first_start_loads_the_demo_and_only_streets_needs_the_hub(tmp_path):
    with socket.socket() as dead_hub:
        dead_hub.bind(("127.0.0.1", 0))  # Never listens, so every connection is refused.
        offline = {
            "HF_ENDPOINT": f"http://127.0.0.1:{dead_hub.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
        }
        with Installation(tmp_path, CITYSTRATA_WEIGHTS="", NO_PROXY="127.0.0.1", **offline) as site:
            server = site.serve()
            processes = server.children(recursive=True)
            listeners = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == "LISTEN"}
            assert listeners == {"127.0.0.1"}
            site.sign_in()
            runs = wait_for(lambda: site.api("get", "runs/")["results"])
            jobs = {run["study"]: site.ended(run["job"]) for run in runs}
            states = {study: job["state"] for study, job in jobs.items()}
            assert states == {"streets": "failed", "density": "done", "renewal": "done", "tunnels": "done"}
            assert re.search("HF_ENDPOINT.*CITYSTRATA_WEIGHTS", jobs["streets"]["error"]["text"])
            assert all(run["generated"] for run in runs)
            real = {
                d["role"]: d["credit"] for d in site.api("get", "datasets/")["results"] if not d["generated"]
            }
            assert set(real) == {"roads", "land_use", "pois"}
            assert all("OpenStreetMap" in credit for credit in real.values())

            server.send_signal(signal.SIGINT)
            assert server.wait() == 0
            assert psutil.wait_procs(processes, timeout=60)[1] == []
            assert not listening(site.port)
            site.serve()
            assert site.api("get", "projects/")["count"] == 1
            assert site.log.count("/setup/") == 1


def test_a_wheel_installed_elsewhere_serves_pages_static_files_and_chinese(tmp_path):
    target = tmp_path / "installed"
    for command in (
        ["build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT],
        [
            "pip",
            "install",
            "--no-deps",
            "--no-index",
            "--find-links",
            tmp_path,
            "--target",
            target,
            "citystrata",
        ],
    ):
        subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
    program = [sys.executable, str(target / "bin" / "citystrata")]
    with Installation(tmp_path, program=program, cwd=tmp_path, PYTHONPATH=str(target)) as site:
        assert site.python("import dashboard; print(dashboard.__file__)").startswith(str(target))
        site.serve("--no-demo")
        page = site.http.get(f"{site.address}/login/", headers={"Accept-Language": "zh-CN"}).text
        assert "尚无账户" in page
        assets = [
            *re.findall(r'"(/static/[^"]+)"', page),
            "/static/vendor/maplibre-gl/maplibre-gl-worker.mjs",
        ]
        assert len(assets) > 4
        assert {site.http.get(site.address + asset).status_code for asset in assets} == {200}
    assert (target / "planning" / "demo" / "helsinki" / "roads.geojson").exists()


def test_a_port_in_use_is_refused_in_words(tmp_path):
    with Installation(tmp_path) as site, socket.create_server(("127.0.0.1", site.port)):
        done = site.manage("serve", "--port", site.port)
    assert done.returncode == 1
    assert "Try another" in done.stderr
