from django.utils.translation import gettext_lazy as _

TEXTS = {
    "fusing": _("Aligning land cover, population and roads"),
    "forecasting": _("Forecasting"),
    # Errors
    "roads_undated": _("The roads have no year. Upload them with one (in a command, roads:YEAR=PATH)."),
    "forecast_in_past": _(
        "The forecast year {year} is not after the roads' year {roads_year}. Choose a later one."
    ),
    "grid_too_large": _(
        "The area needs {cells} cells, and the limit is {most}. Upload a smaller boundary or use larger blocks."
    ),
    "roads_elsewhere": _(
        "No road of {year} lies inside the boundary. Check both layers' coordinate systems."
    ),
    "landcover_elsewhere": _("The land cover of {year} has no data inside the boundary. Check its extent."),
    "population_elsewhere": _("The population of {year} has nobody inside the boundary. Check its extent."),
    "not_classes": _(
        "The land cover of {year} holds fractions or more than {most} values, so they are not class codes. "
        "Export it with nearest-neighbour resampling."
    ),
    "outside_legend": _("The land cover of {year} has codes that the chosen legend lacks: {classes}."),
    "built_absent": _("The land cover has no class {built}. Set built_classes from: {classes}."),
    "too_few_blocks": _(
        "Only {blocks} blocks, in {groups} groups of 3 × 3, have both roads and land cover. Validation needs "
        "{fewest} blocks in 5 groups. Use a smaller block_m or a larger area."
    ),
    "landcover_too_late": _(
        "The earliest land cover, of {year}, is not before the forecast year {forecast_year}. Check the years, or "
        "upload land cover from the time of the roads."
    ),
    "model_version": _("This run's model was stored by another version of CityStrata. Run the study again."),
    "too_many_changes": _("A scenario holds {most} shapes at most. Merge them, or upload a land-cover plan."),
    "change_empty": _("Area {row} needs a land-cover class, as a whole number, or a population."),
    "change_outside": _("Shape {number} of the scenario lies outside the study area. Remove it."),
    "change_too_small": _(
        "Shape {number} of the scenario covers no cell of {side} m whose land cover is known. Draw it larger."
    ),
    "class_absent": _(
        "Shape {number} of the scenario has a class that the land cover lacks. Use one of: {classes}."
    ),
    "no_population": _(
        "Shape {number} of the scenario sets a population, but the run had no population layer."
    ),
    # Notices
    "unfamiliar": _(
        "Blocks outside the range that the model learnt from, whose forecasts are guesses: {count}."
    ),
    "landcover_later": _("The land cover of {year} had to stand for the time of the roads, {roads_year}."),
    "roads_within_growth": _(
        "Planned roads count as part of the growth that the model expects. They cut a block's shortfall only where "
        "they exceed it, and only on built land."
    ),
    "unfinished": _(
        "The network ({model}) was still improving at the last allowed epoch. It is unfinished and not "
        "ranked, and a fast model made the forecast."
    ),
    "growth_untested": _(
        "Roads of one date validate the level of density, not its growth. The forecast change is untested, "
        "and its range comes from errors in the level."
    ),
    "growth_tested": _(
        "Forecasting {end} from the roads of {start} was off by {mae} km/km² on average; assuming no change "
        "was off by {no_change_mae}."
    ),
    "newer_roads_undated": _("{file} has no year, so the roads of {year} were used instead."),
    "hull": _("With no boundary, the study area is a hull around the roads."),
    "landcover_planned": _(
        "Future land cover follows your plan for {years}, and each block's trend beyond it."
    ),
    "landcover_trend": _("Future land cover follows each block's trend, capped by its free land."),
    "landcover_held": _("Land cover of one year shows no trend, so it is held constant."),
    "built_shrinks": _("Built land shrinks by over 5% from {first} to {second}. Check those two maps."),
    "not_forecast": _("Blocks with too little land cover to forecast, which are only measured: {count}."),
    "population_absent": _("With no population, the models use land cover alone."),
    "population_held": _("Population is known only for {year}, and is held constant."),
    "population_planned": _(
        "Future population follows your plan for {year}, and each block's trend beyond it."
    ),
    "population_trend": _("Future population follows each block's trend."),
    "population_unknown": _("Blocks that the population layer does not cover: {count}."),
}
