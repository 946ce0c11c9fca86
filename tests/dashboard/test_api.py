import io
import json

import geopandas as gpd
import openpyxl
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from dashboard.exports import formats
from planning.runs.models import Run

FORMULA = '=HYPERLINK("http://x")'


@pytest.fixture
def get(sign_in, run):
    client = sign_in("viewer")
    return lambda tail, **query: client.get(f"/api/runs/{run.pk}/tables/{tail}", query)


def test_the_schema_has_no_warning_and_holds_each_studys_parameters(tmp_path):
    file = tmp_path / "schema.json"
    call_command("spectacular", "--validate", "--fail-on-warn", "--format", "openapi-json", "--file", file)
    choices = json.loads(file.read_text())["components"]["schemas"]["StartRunRequest"]["properties"][
        "parameters"
    ]
    assert choices["anyOf"][1]["properties"]["block_m"]["default"] == 1920


def test_rows_are_paged_and_carry_geometry(get):
    page = get("works/", page_size=2).json()
    assert (page["count"], len(page["results"])) == (3, 2)
    assert page["results"][0]["geometry"] == {"type": "Point", "coordinates": [24.94, 60.17]}
    assert get("works/", page_size=2, page=2).json()["results"][0]["geometry"] is None


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({"id": "007"}, ["007"]),
        ({"id": "7"}, []),
        ({"status": "none"}, ["2"]),
        ({"area_m2_min": 100}, ["007"]),
        ({"area_m2_max": 100}, ["3"]),
        ({"search": "防空"}, ["2"]),
        ({"search": "%"}, []),
        ({"bbox": "24.945,60,25,61"}, ["2"]),
        ({"ordering": "area_m2"}, ["3", "007", "2"]),
        ({"ordering": "-area_m2"}, ["007", "3", "2"]),
    ],
)
def test_the_api_and_exports_filter_alike(get, query, ids):
    assert [row["values"]["id"] for row in get("works/", **query).json()["results"]] == ids
    assert pd.read_csv(io.BytesIO(get("works.csv", **query).getvalue()), dtype=str)["id"].tolist() == ids


@pytest.mark.parametrize(
    "query", [{"stauts": "none"}, {"area_m2_min": "big"}, {"bbox": "1,2"}, {"ordering": "x"}]
)
def test_a_wrong_filter_is_refused_rather_than_ignored(get, query):
    assert get("works.csv", **query).status_code == 400


def test_csv_has_a_bom_english_keys_and_no_formula(sign_in, run):
    headers = {"Accept-Language": "zh-hans", "Accept": "text/csv"}
    content = sign_in("viewer").get(f"/api/runs/{run.pk}/tables/works.csv", headers=headers).getvalue()
    assert content.startswith(b"\xef\xbb\xbfid,name,category,status,mode")
    assert pd.read_csv(io.BytesIO(content))["name"].tolist()[:2] == [f"'{FORMULA}", "防空洞"]


def test_xlsx_keeps_text_as_text(get):
    sheet = openpyxl.load_workbook(io.BytesIO(get("works.xlsx").getvalue())).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [("007", "s"), (FORMULA, "s")]


def test_geojson_and_a_geopackage_written_in_chunks_hold_the_same_rows(get, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "CHUNK", 2)
    (tmp_path / "works.gpkg").write_bytes(get("works.gpkg").getvalue())
    package = gpd.read_file(tmp_path / "works.gpkg", layer="works")
    collection = gpd.GeoDataFrame.from_features(json.loads(get("works.geojson").getvalue()))
    for layer in (package, collection):
        assert layer["name"].tolist() == [FORMULA, "防空洞", "<b>no place</b>"]
        assert layer.geometry.x.tolist()[:2] == [24.94, 24.95]
    assert get("rules.gpkg").json()["code"] == "runs.no_places"


def test_generated_results_are_marked_in_the_files_name_and_rows(get):
    Run.objects.update(generated=True)
    response = get("works.csv")
    assert "generated" in response["Content-Disposition"]
    assert pd.read_csv(io.BytesIO(response.getvalue()))["generated"].all()


def test_only_admins_upload_and_bad_choices_are_named(sign_in, run):
    def upload(user, **fields):
        body = {"project": run.project.pk, "role": "works", "file": SimpleUploadedFile("w.csv", b"id\n1\n")}
        return sign_in(user).post("/api/datasets/", body | fields)

    assert [upload(user).status_code for user in ("stranger", "planner", "admin")] == [404, 403, 202]
    assert upload("admin", columns='{"colour": "x"}').json()["code"] == "datasets.field_unknown"
    assert upload("admin", crs="http://localhost/crs").json()["code"] == "datasets.crs_unknown"
    assert upload("admin", columns="[1]").status_code == 400


def test_a_run_with_a_wrong_parameter_or_missing_input_is_refused(sign_in, run):
    def start(study, **parameters):
        body = {"project": run.project.pk, "study": study, "parameters": parameters}
        return sign_in("planner").post("/api/runs/", body, content_type="application/json").json()["detail"]

    assert "no parameter “colour”" in start("renewal", colour=1)
    assert "ledger" in start("tunnels")


def test_listing_runs_takes_the_same_queries_however_many(sign_in, run, django_assert_num_queries):
    client = sign_in("planner")
    for _ in range(3):
        client.post("/api/runs/", {"project": run.project.pk, "study": "renewal"})
    with django_assert_num_queries(5):
        assert client.get("/api/runs/").json()["count"] == 4
