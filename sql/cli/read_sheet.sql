{#- Only shown, never run: the command itself needs no extension. -#}
-- Needs DuckDB's excel extension, which neither trims text nor keeps codes such as 007 among numbers.
{% set stem, _, extension = path.rpartition(".") %}
{% set is_xlsx = extension.lower() in ("xlsx", "xlsm") %}
{% if not is_xlsx %}
    -- It reads no other kind of workbook, so first save a copy as .xlsx.
{% endif %}
    FROM read_xlsx(
        {{ (path if is_xlsx else stem ~ ".xlsx") | literal }}, sheet := {{ sheet.name | literal }}, range := 'A{{ csv.skip + 1 }}:{{ sheet.last_cell }}',
        header := true, stop_at_empty := false
    )
