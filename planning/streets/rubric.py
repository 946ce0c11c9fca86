"""What the ratings 1, 3 and 5 mean. The indicators are the paper's; the wording is ours."""

from django.utils.translation import gettext_lazy as _

RUBRIC = {
    "openness": (
        _("Hemmed in, with hardly any sky or view"),
        _("Some sky, and a view along the street"),
        _("Wide, with much sky and a long view"),
    ),
    "tidiness": (
        _("Litter, stalls or vehicles everywhere"),
        _("Mostly in order, with some clutter"),
        _("Clean, with everything in its place"),
    ),
    "imageability": (
        _("It could be anywhere"),
        _("One or two things to remember it by"),
        _("Distinctive, and easy to recall"),
    ),
    "upkeep": (
        _("Broken paving, fittings or planting"),
        _("Worn, but sound"),
        _("As new, or well cared for"),
    ),
    "facade_imageability": (
        _("Blank or monotonous"),
        _("Some character in form, colour or detail"),
        _("A landmark"),
    ),
    "facade_upkeep": (
        _("Stained, peeling or damaged"),
        _("Worn, but sound"),
        _("As new, or well cared for"),
    ),
}
