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
FACTOR_NAMES = {
    "land_use": _("Land use"),
    "section": _("Section class"),
    "area": _("Area class"),
    "depth_layer": _("Depth layer"),
    "location": _("Location cases"),
}
SURVEY_NAMES = {
    "section": _("Height and width"),
    "depth": _("Depth"),
    "section_and_depth": _("Height, width and depth"),
}
CASE_NAMES = {
    "R_Road": _("Road or stop"),
    "R_Res": _("Homes"),
    "R_Bus": _("Shops"),
    "R_Pub": _("Public space"),
    "R_Edu": _("Schools"),
    "R_Cul": _("Cultural sites"),
    "R_Rail": _("Rail station"),
}
LAND_USE_NAMES = {
    "R": _("Residential"),
    "A": _("Public services"),
    "B": _("Commercial"),
    "M": _("Industrial"),
    "W": _("Warehouses"),
    "S": _("Transport"),
    "U": _("Public utilities"),
    "G": _("Green space"),
}
LAYER_NAMES = {
    "shallow": _("Shallow"),
    "sub-shallow": _("Sub-shallow"),
    "sub-deep": _("Sub-deep"),
    "deep": _("Deep"),
    "deeper": _("Below all layers"),
}
CLASS_NAMES = CASE_NAMES | LAND_USE_NAMES | LAYER_NAMES
DECISION_NAMES = {
    "tree": _("First decision: the tree"),
    "forest": _("Random forest"),
    "secondary": _("Secondary decision"),
}
