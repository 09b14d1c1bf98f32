{#- Only shown, never run: the command itself needs no extension. -#}
-- Needs DuckDB's excel extension, which neither trims text nor keeps codes such as 007 among numbers.
    FROM read_xlsx(
        {{ path | literal }}, sheet := {{ sheet.name | literal }}, range := 'A{{ csv.skip + 1 }}:{{ sheet.last_cell }}',
        header := true, stop_at_empty := false
    )
