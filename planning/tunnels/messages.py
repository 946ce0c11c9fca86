from django.utils.translation import gettext_lazy as _

TEXTS = {
    "simulating": _("Simulating the remaining drive"),
    "ranking": _("Ranking the factors"),
    "backtesting": _("Backtesting from past cut-offs"),
    # Errors
    "append_unlike": _(
        "Its column “{field}” is missing from, or unlike, the ledger's. Give both the same columns and units."
    ),
    "append_unclear": _(
        "Row {row} is for {date}, which the ledger already has with another advance. With no chainages it may be "
        "a correction or a further shift. Include all of that day's rows, or upload the whole ledger instead."
    ),
    "not_a_chainage": _("Write a chainage there, such as DK12+345.6."),
    "not_a_grade": _("Write a rock grade from I to VI there."),
    "not_a_time": _("Write a time or a shift there, such as 08:00 or 20:00~08:00."),
    "no_advance": _(
        "No advance was found. Choose the column of the advance, or those of the start and end chainage (in a "
        "command, --column ledger.advance=HEADER)."
    ),
    "date_missing": _("Row {row} has an advance but no date. Fill it in."),
    "face_missing": _("Row {row} has an advance but no face. Fill it in."),
    "record_count": _(
        "It has {count} days or records with an advance. Validation needs at least {fewest}, and takes at most {most}."
    ),
    "factor_unknown": _("It has no factor “{name}” to include or exclude. Its factors are: {headers}."),
    "stretch_open": _("Row {row} lacks its start or end chainage. Fill it in, or choose the columns."),
    "rate_missing": _("Row {row} has no rate above 0. Give m_per_day or m_per_month."),
    "stop_backwards": _("The stop in row {row} ends before it starts."),
    "face_unknown": _("It names faces that the ledger lacks: {faces}. The ledger's are: {known}."),
    "geology_needs_face": _(
        "The ledger has several faces and no chainage, so every stretch must name its face."
    ),
    "geology_behind": _("None of it lies ahead of a face. The ledger ends at chainage {chainages}."),
    "geology_overlaps": _("Row {row} overlaps the stretch before it. Correct its chainage."),
    "geology_gap": _(
        "It says nothing of chainage {start} to {end}, which remains to be dug. Add that stretch."
    ),
    "grade_unmet": _(
        "The ledger has fewer than {fewest} days with progress in grade {grade}, which lies ahead. Upload "
        "planned rates that include it."
    ),
    "too_long": _(
        "At the ledger's pace the drive would take over {years} years. Check the chainages and the unit."
    ),
    "chainage_disordered": _(
        "The ledger's chainage runs against its direction on {count} days. If it mixes faces or benches, give "
        "it a column that tells them apart."
    ),
    "alignment_broken": _("The line in row {row} has gaps or branches. Draw it as one line."),
    # Notices
    "no_advance_rows": _("Rows with no advance, left out: {count} (rows {rows})."),
    "found_repeated": _("Rows that repeat an earlier one, and count once: {count} (rows {rows})."),
    "found_twin": _(
        "Rows equal to an earlier one, counted as further shifts: {count} (rows {rows}). Remove any repeats."
    ),
    "found_disagrees": _(
        "Advances that disagree with their chainages: {count}, by {metres} m in all (rows {rows}). The daily model "
        "uses the advance, and completion the chainage."
    ),
    "found_jump": _("Chainages that jump, and will not count as progress: {count} (rows {rows})."),
    "found_gap": _(
        "Gaps between one row's end and the next one's start: {count}, {metres} m in all (rows {rows}). They count "
        "as progress that was not recorded."
    ),
    "found_overlap": _(
        "Rows that start before the last one ended: {count}, by {metres} m in all (rows {rows})."
    ),
    "appended": _(
        "Rows added: {count}. Rows that the ledger already had, which count once: {repeats}. In the joined ledger, "
        "this file's row numbers are raised by {offset}."
    ),
    "corrected": _("The new rows replace earlier ones over the same chainage on {dates}."),
    "band_poor": _(
        "In this ledger's own backtest the 80% range held only {percent}% of the dates. Allow more time."
    ),
    "no_backtest": _("The ledger is too short for a backtest, so the completion range is untested on it."),
    "left_out": _(
        "Left out, because a forecast could not know them before the day: {headers}. The parameter “include” "
        "overrules this."
    ),
    "included": _("You included {headers}. If they are known only after the day, the accuracy is flattered."),
    "jumps": _("The chainage jumps on {dates} (rows {rows}). Those jumps do not count as progress."),
    "undated": _("The ledger has no dates, so it is validated on random folds and gives no completion date."),
    "not_daily": _("The advance is in {unit}, not metres a day, so there is no completion date."),
    "no_geology": _("Upload the remaining geology to get a completion date."),
    "as_before": _(
        "The dates assume that each grade goes as it has so far. A collapse, or a spell slower than any in the "
        "ledger, is outside their range."
    ),
    "no_grades": _("The ledger has no rock grades, so the dates ignore the geology."),
    "planned_used": _("The ledger has hardly met grade {grades}, so your planned rate sets the pace there."),
    "no_chainage": _(
        "The ledger has no chainage, so all the geology counts as remaining, and unrecorded days are taken to be "
        "like recorded ones. If the ledger omits idle days, the dates are too early."
    ),
    "nothing_ahead": _("No geology lies ahead of these faces, so they have no date: {faces}."),
    "off_alignment": _("None of the ledger's chainage lies on the alignment, so there is no map."),
}
