from django.utils.translation import gettext_lazy as _

TEXTS = {
    "in_file": _("{file}: {problem}"),
    "reading": _("Reading the file"),
    "checking": _("Checking the rows"),
    "reading_photos": _("Reading photos: {done} of {count}"),
    "importing": _("Importing {file}"),
    "cancelled": _("The import of {file} was cancelled."),
    # The file as a whole
    "path_missing": _("There is no file or folder at {path}. Check the path."),
    "upload_unfinished": _("The upload is unfinished or has expired. Choose the file again."),
    "wrong_format": _("{file} cannot be read as {role}. Use one of: {suffixes}."),
    "year_missing": _("{file}: say which year it shows (in a command, {role}:YEAR=PATH)."),
    "year_unwanted": _("The role {role} takes no year. Leave it out."),
    "year_invalid": _("{year} is not a year from 1900 to 2200."),
    "append_impossible": _("There is no {role} to which rows can be appended. Import the file by itself."),
    "append_pending": _("{file} is still being imported. Append to it when it is done."),
    "empty": _("It has no records. Check that it is the right file."),
    "not_text": _("It is not text. Save it as CSV in UTF-8, or as XLSX."),
    "csv_damaged": _("It is not readable as CSV; a quotation mark may be unclosed. Save it again."),
    "quote_unclosed": _("Row {row} opens a quotation mark that is never closed. Close or remove it."),
    "row_too_long": _(
        "Row {row} has more cells than the header. Give every column a header, and put quotation marks "
        "around a value that contains “{separator}”."
    ),
    "workbook_damaged": _("It is damaged, locked or not a workbook. Open it and save it again as XLSX."),
    "vector_damaged": _("It is damaged, or not the format that its name says. Export it again."),
    "raster_damaged": _("It is damaged or not a GeoTIFF. Export it again as GeoTIFF."),
    "zip_damaged": _("The zip is damaged or uses an unusual compression. Zip it again."),
    "zip_locked": _("The zip has a password. Zip it again without one."),
    "shapefile_incomplete": _("The shapefile lacks its {parts}. Put all its parts in the zip."),
    "no_layer": _("It holds no shapefile or layer with geometry. Check that it is the right file."),
    "several_sources": _("The zip holds several geodatabases or KML documents. Zip one at a time."),
    "layer_absent": _("It has no sheet or layer “{layer}”. Choose one of: {layers}."),
    "layer_ambiguous": _(
        "Several sheets or layers could be meant: {layers}. Choose one (in a command, --layer)."
    ),
    "no_photos": _("It holds no readable photo. Use JPEG, PNG, WebP, BMP or TIFF."),
    "raster_bands": _("It has {bands} bands. Export one band of classes or counts, not a colour picture."),
    "raster_unplaced": _("It has no position on the earth. Export it as a georeferenced GeoTIFF."),
    "raster_shifted": _("A raster cannot be read as GCJ-02 or BD-09. Give it in an EPSG coordinate system."),
    "raster_elsewhere": _("It does not overlap the study area. Check its extent and coordinate system."),
    # Limits
    "too_many_bytes": _("It holds {mb} MB, and the limit is {most} MB. Split it or cut it to the city."),
    "too_many_members": _("The zip holds more than {most} files. Split it."),
    "table_too_large": _(
        "It is past the limit of {rows} rows, {columns} columns or {cells} cells. Split it."
    ),
    "too_many_vertices": _("It has more than {most} vertices. Simplify it or cut it to the city."),
    "too_many_pixels": _("More than {most} pixels would have to be read. Use a coarser image."),
    # Columns
    "field_unknown": _("The role {role} has no field “{field}”. Its fields are: {fields}."),
    "column_missing": _(
        "No column was recognised as “{field}”. Choose it (in a command, --column) from: {headers}."
    ),
    "column_absent": _("It has no column “{header}”. Its columns are: {headers}."),
    "column_ambiguous": _(
        "Several columns could be “{field}”: {headers}. Choose one (in a command, --column)."
    ),
    "coordinates_missing": _("No column was recognised as “{field}”. Choose it (in a command, --column)."),
    "unit_unknown": _("“{unit}” is no unit of “{field}”. Use one of: {units}."),
    # Values
    "value_missing": _("Row {row} has nothing under “{column}”. Fill it in or remove the row."),
    "bad_value": _("Row {row}, column “{column}”, holds “{value}”. {problem}"),
    "blank": _("It must not be blank."),
    "bad_rows": _("{first} In all, {count} rows cannot be read: {rows}."),
    "not_a_number": _("Write a number there, or leave it blank."),
    "decimal_unclear": _(
        "Nothing in the file shows whether that mark separates decimals or thousands. Save it as XLSX."
    ),
    "too_low": _("It must be at least {least}."),
    "too_high": _("It must be at most {most}. Check its unit."),
    "not_a_date": _("Write a date there, such as 2023-09-05."),
    "date_unclear": _(
        "That could be day-first or month-first. Choose the order (in a command, --dates), or write 2023-09-05."
    ),
    "not_yes_or_no": _("Write yes or no there."),
    "not_a_code": _("Write one of: {codes}."),
    # Places
    "crs_unknown": _("“{crs}” is not a known coordinate system. Use EPSG:n, gcj02, bd09 or local."),
    "crs_unwanted": _("The role {role} takes no coordinate system. Leave it out."),
    "crs_missing": _("It does not say which coordinate system it uses. Choose one (in a command, --crs)."),
    "crs_in_china": _(
        "These coordinates may be WGS84, GCJ-02 (AMap, Tencent) or BD-09 (Baidu), which lie hundreds of "
        "metres apart. Choose one (in a command, --crs with EPSG:4326, gcj02 or bd09)."
    ),
    "crs_conflict": _(
        "The headers {headers} and the chosen coordinate system ({crs}) disagree. Choose columns and a "
        "system that match."
    ),
    "axes_swapped": _(
        "The two coordinates look swapped; a surveyor's X is the northing. Choose to swap them (in a command, --swap)."
    ),
    "outside_crs": _(
        "Row {row} lies at {x}, {y}, which is impossible in {crs}. Correct the row, or choose the right "
        "coordinate system (in a command, --crs)."
    ),
    "nothing_placed": _(
        "No row has coordinates or geometry of the kind that this role needs. Check the role."
    ),
    "no_control_points": _("The city's own grid needs control points. Import those first."),
    "few_control_points": _("It takes at least {least} different control points."),
    "control_points_in_line": _("The control points lie nearly in a line. Add one that is well off it."),
    "control_point_off": _(
        "The control points fit no one grid: row {row} is {metres} m off, and the limit is {most} m. Check it."
    ),
    # Causes, beside a row
    "no_record": _("A total, a footnote or a repeated header."),
    "no_place": _("It has no coordinates, lies at 0, 0, or has another kind of geometry."),
    "not_a_photo": _("It is no readable photo, or is past the limit of bytes or pixels."),
    # Notices
    "far_away": _("It lies {km} km from the project's other data. Check its coordinate system and zone."),
    "grid_fitted": _("The grid fits the {count} control points to {metres} m (RMS)."),
    "residual": _("Row {row}: a residual of {metres} m."),
    "totals_skipped": _(
        "Totals, footnotes and repeated headers are not records, and were left out: rows {rows}."
    ),
    "rows_skipped": _("Rows that cannot be read, left out: {count} (rows {rows})."),
    "repaired": _("Invalid geometries repaired: {count} (rows {rows})."),
    "unplaced": _("Rows with no usable place, which are not mapped: {count} (rows {rows})."),
    "photos_unreadable": _("Files that are not readable photos, left out: {count} ({files})."),
}
