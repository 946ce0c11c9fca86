from django.utils.translation import gettext_lazy as _

TEXTS = {
    "died": _(
        "The work stopped without warning {attempts} times. The usual cause is too little memory: "
        "try a smaller area or a larger machine."
    ),
    "crashed": _(
        "CityStrata itself failed ({kind}). Nothing was changed. The details are in the worker's log, "
        "under job {job}."
    ),
    "disk_full": _("The server's disk is full. Free some space, then retry."),
}
