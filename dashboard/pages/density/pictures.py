"""The aligned layers, inlined in the page, so that they need no address of their own."""

import io
from base64 import b64encode

from django.utils.translation import gettext as _
from PIL import Image

from dashboard.pages.presentation import Part
from planning.density.pictures import block_pictures
from planning.runs.models import Row, Run


def class_names(run: Run) -> dict[int, str]:
    layers = run.summary["layers"]
    return {
        code: (_("Class {code}, built") if code in layers["built"] else _("Class {code}")).format(code=code)
        for code, _colour in layers["colours"]
    }


def _part(run: Run, template: str, pictures: dict[str, Image.Image]) -> Part:
    addresses = []
    for caption, picture in pictures.items():
        picture.save(png := io.BytesIO(), "PNG")
        addresses.append((caption, f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"))
    names = class_names(run)
    legend = [(colour, names[code]) for code, colour in run.summary["layers"]["colours"]]
    return Part(f"pages/density/{template}.html", {"pictures": addresses, "legend": legend})


def aligned_layers(run: Run) -> Part:
    year = run.summary["layers"]["years"][-2]
    captions = {
        "landcover": f"{_('Land cover')} {year}",
        "population": f"{_('Population')} {year}",
        "roads": f"{_('Roads')} {run.summary['roads_year']}",
    }
    files = {caption: run.job.folder / f"{name}.png" for name, caption in captions.items()}
    return _part(
        run, "layers", {caption: Image.open(file) for caption, file in files.items() if file.exists()}
    )


def landcover_by_year(run: Run, row: Row) -> Part:
    *seen, later = run.summary["layers"]["years"]
    captions = [*map(str, seen), _("{year}, forecast").format(year=later)]
    pictures = block_pictures(
        run.job.folder, row.position, [own for _code, own in run.summary["layers"]["colours"]]
    )
    return _part(run, "pictures", dict(zip(captions, pictures, strict=True)))
