"""`manage.py study` in a process of its own, on a new installation."""

import json

import geopandas as gpd
import pandas as pd
import pytest

from tests.installation import Installation
from tests.needs import real_data


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("home"))


@pytest.fixture
def study(site, tmp_path):
    def study(*arguments):
        done = site.manage("study", *arguments, "--out", tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))

    return study


@pytest.mark.parametrize(
    ("arguments", "phrases"),
    [
        (["--input", "works={bad}"], ["bad.csv", "Row 3", "width_m", "at least 0"]),
        (["--input", "works={bad}.missing"], ["no file or folder"]),
        (["--input", "work={bad}"], ["no role", "works"]),
        (["--input", "works={bad}", "--set", "category=UX"], ["category", "UX"]),
    ],
)
def test_bad_input_exits_1_in_words(site, tmp_path, arguments, phrases):
    (bad := tmp_path / "bad.csv").write_text("id,width_m\n\n2,-4\n")
    done = site.manage("study", "renewal", "--out", tmp_path, *(text.format(bad=bad) for text in arguments))
    assert done.returncode == 1
    assert all(phrase in done.stderr for phrase in phrases), done.stderr
    assert "Traceback" not in done.stderr


def test_the_papers_24_cases(study, tmp_path):
    cases = real_data("renewal/table8_cases.csv")
    assert study("renewal", "--input", f"works={cases}")["constructed_samples"] == 1605
    works, real = pd.read_csv(tmp_path / "works.csv"), pd.read_csv(cases)["actual_mode"]
    assert (works["mode"] == real).sum() >= 13
    assert ((works["mode"] == real) | (works["runner_up"] == real)).sum() >= 21
    assert works.filter(regex="^p_").sum(axis=1).tolist() == pytest.approx([1] * 24)
    assert not (tmp_path / "results.gpkg").exists()


def test_montgomery(study, tmp_path):
    folder = real_data("density/montgomery")
    summary = study(
        *("density", "--set", "built_classes=2", "--column", "population:2020.population=pop2020", "--input"),
        *(f"landcover:{year}={folder}/landcover/built_{year}.tif" for year in (2010, 2015, 2020)),
        f"population:2020={folder}/population/acs5_block_groups_2020geom.geojson",
        f"roads:2024={folder}/roads/tl_2024_24031_roads.zip",
        f"boundary={folder}/boundary.geojson",
    )
    blocks, layer = (
        pd.read_csv(tmp_path / "blocks.csv"),
        gpd.read_file(tmp_path / "results.gpkg", layer="blocks"),
    )
    assert list(layer) == [*blocks, "geometry"]
    # The county's area and population, as its sources state them.
    assert blocks["area_km2"].sum() == pytest.approx(1313, rel=0.005)
    assert blocks["population"].sum() == pytest.approx(1_047_661, rel=0.005)
    assert summary["accuracy"]["r2"] > 0.85
    assert (tmp_path / "forecast.tif").exists()


def test_boshulaling(study, tmp_path):
    summary = study("tunnels", "--input", f"ledger={real_data('tunnels/boshulaling/ledger.csv')}")
    assert set(summary["left_out"]) == {"记录时长(h)", "推进段数"}
    assert summary["metrics"]["recent_pace"]["rmse"] == pytest.approx(
        5.54, abs=0.01
    )  # Measured independently.
    assert summary["accuracy"]["rmse"] < 0.85 * summary["metrics"]["grade_mean"]["rmse"]
    assert len(pd.read_csv(tmp_path / "validation.csv")) == 270
    assert any("2023-11-06" in notice["text"] for notice in summary["notices"])
