from collections.abc import Iterable
from dataclasses import replace

from django.urls import reverse
from django.utils.translation import gettext as _

from dashboard.charts.chart import BLUE
from dashboard.charts.streets import GRADE_COLOURS, grade_labels, grade_pie, street_ranking, street_title
from dashboard.pages.presentation import Detail, Figure, Grid, MapView, Photo, Results, Swatch, decimal, facts
from dashboard.pages.streets.accuracy import default_accuracy, models_compared, triage_accuracy
from ml.streets.grades import GRADE_TOPS, PARTS
from planning.runs.models import Row, Run
from planning.streets.study import INDICATOR_NAMES, KIND_NAMES

MOST_PHOTOS = 12


def headline(run: Run) -> list[Figure]:
    summary = run.summary
    if not summary["metrics"]:
        return [Figure(_("Sample points"), decimal(summary["tables"]["samples"]["rows"], 0))]
    correlations = [errors["dinov2_svr"]["spearman"] or 0 for errors in summary["metrics"].values()]
    span = " – ".join(dict.fromkeys(decimal(value) for value in (min(correlations), max(correlations))))
    graded = _("Points graded") if summary["graded"] == "points" else _("Photos graded")
    return [
        Figure(graded, decimal(sum(summary["grades"]), 0)),
        Figure(_("In grades 1 and 2"), f"{sum(summary['grades'][:2]) / sum(summary['grades']):.0%}"),
        Figure(
            _("Agreement with raters"),
            span,
            _("Spearman, on another project's photos")
            if summary["reused"]
            else _("Spearman, on held-out photos"),
        ),
    ]


def layers(run: Run) -> list[MapView]:
    def view(label: str, key: str, names: list[str]) -> MapView:
        legend = [Swatch(at, *pair) for at, pair in enumerate(zip(GRADE_COLOURS, names, strict=True), 1)]
        return MapView(label, ["streets", "points"], key, legend)

    samples = MapView(_("Sample points"), ["samples"], "", [Swatch("", BLUE, _("Sample points"))])
    if not run.summary["metrics"]:
        return [samples]
    views = []
    if tops := run.summary.get("quartile_tops"):
        quartiles = [f"≤ {decimal(top, 3)}" for top in tops] + [f"> {decimal(tops[-1], 3)}"]
        views = [
            view(_("Grades"), "grade", grade_labels()),
            view(_("This project's quartiles"), "quartile", quartiles),
        ]
        views = views[::-1] if run.summary["open_on_quartiles"] else views
        views += _indicator_views(run)
    return views + [samples] * bool(run.bounds("samples"))


def results(run: Run) -> Results:
    if not (metrics := run.summary["metrics"]):
        return Results(layers(run), [], [])
    grids = [default_accuracy(metrics), models_compared(metrics), triage_accuracy(run.summary["triage"])]
    charts = [chart for chart in (grade_pie(run), street_ranking(run)) if chart]
    return Results(layers(run), charts, [grid for grid in grids if grid])


def _indicator_views(run: Run) -> list[MapView]:
    scored, table = set(run.summary["metrics"]), run.declaration.table("points")
    parts = [f"{part}_score" for part, keys in PARTS.items() if scored.intersection(keys)]
    # A score on a limit takes the lower grade, so each step begins a hair above it.
    steps = [0, *(top + 1e-9 for top in GRADE_TOPS)]
    legend = [Swatch(*swatch) for swatch in zip(steps, GRADE_COLOURS, grade_labels(), strict=True)]
    keys = (parts if len(parts) > 1 else []) + [key for key in INDICATOR_NAMES if key in scored]
    return [MapView(str(table.column(key).label), ["streets", "points"], key, legend, True) for key in keys]


def _photos(run: Run, rows: Iterable[Row], key: str = "score") -> list[Photo]:
    """Captioned with the value under `key`. Each leads to the photo's own page."""
    photos = []
    for row in rows:
        own = row.values
        flag = _("Unlike anything rated") if own["unfamiliar"] else None
        words = [own["file"], KIND_NAMES[own["kind"]], decimal(own.get(key)), flag]
        address = reverse("row", args=[run.pk, "photos", row.position])
        caption = " · ".join(str(word) for word in words if word)
        photos.append(Photo(own["digest"], caption, address, own.get("credit", "")))
    return photos


def detail(run: Run, row: Row) -> Detail:
    values, photos = row.values, run.rows("photos")
    if row.table == "points":
        own = _photos(run, photos.filter(lookup=values["point_id"])[:MOST_PHOTOS])
        return Detail(street_title(values), facts(run, row), photos={"": own})
    if row.table == "streets":
        return _street_profile(run, row)
    if row.table != "photos":
        return Detail(values.get("file") or street_title(values), facts(run, row))
    [photo] = _photos(run, [row])
    shown = {"": [replace(photo, address=reverse("photo", args=[run.project_id, photo.digest]))]}
    if similar := [photos.get(position=int(number) - 1) for number in values.get("similar", "").split()]:
        shown[_("The most similar rated photos, with their ratings")] = _photos(run, similar, "rated")
    return Detail(values["file"], facts(run, row), photos=shown)


def _street_profile(run: Run, row: Row) -> Detail:
    points = [point.values for point in run.rows("points").filter(lookup=row.values["street_id"])]
    points.sort(key=lambda point: point["along_m"])
    spread = points[:: 1 + (len(points) - 1) // MOST_PHOTOS]
    firsts = [run.rows("photos").filter(lookup=point["point_id"])[0] for point in spread]
    lines = [[decimal(own["along_m"], 0), decimal(own.get("score")), own.get("grade", "—")] for own in points]
    profile = Grid("", [_("Along the street (m)"), _("Score"), _("Grade")], lines)
    return Detail(street_title(row.values), facts(run, row), grid=profile, photos={"": _photos(run, firsts)})
