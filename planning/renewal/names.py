"""What the pages call the paper's codes. The Chinese translations are the paper's own terms."""

from django.utils.translation import gettext_lazy as _

CATEGORY_NAMES = {
    "UT": _("Traffic"),
    "UM": _("Utilities"),
    "UL": _("Logistics"),
    "UP1": _("Commerce"),
    "UP2": _("Culture"),
    "UP3": _("Community"),
    "UP4": _("Parking"),
}
MODE_NAMES = {
    "UT1": _("Vehicle tunnel"),
    "UT2": _("Pedestrian passage"),
    "UT3": _("Rail transit"),
    "UT4": _("Traffic services"),
    "UM1": _("Utility pipelines"),
    "UM2": _("Utility tunnel"),
    "UL1": _("Freight passage"),
    "UL2": _("Logistics hub"),
    "UL3": _("Storage and farming"),
    "UP11": _("Hotel"),
    "UP12": _("Dining and retail"),
    "UP21": _("Arts and sightseeing"),
    "UP22": _("Museum or library"),
    "UP23": _("Heritage exhibition"),
    "UP24": _("Education centre"),
    "UP25": _("Sports track"),
    "UP31": _("Rest and cooling space"),
    "UP32": _("Leisure and fitness"),
    "UP33": _("Shared community space"),
    "UP41": _("Car park"),
    "UP42": _("Other parking"),
}
STATUS_NAMES = {
    "recommended": _("Recommended"),
    "provisional": _("Survey first"),
    "none": _("No suitable mode"),
}
OUTCOME_NAMES = {
    **MODE_NAMES,
    "provisional": STATUS_NAMES["provisional"],
    "none": STATUS_NAMES["none"],
    "hold": _("On hold"),
}
