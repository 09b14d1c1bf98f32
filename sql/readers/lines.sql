{#- A text file as `line_number, line`, with runs of white space made one space, and none at either end.
    Strict, because the lenient reader counts a CRLF in an LF file as two lines. -#}
{% macro numbered_lines(path, encoding="'utf-8'") -%}
(
    SELECT ordinality AS line_number, trim(regexp_replace(coalesce(text, ''), '\s\s+|\t', ' ', 'g')) AS line
    FROM read_csv(
        {{ path }}, columns := {text: 'VARCHAR'}, header := false, auto_detect := false,
        delim := chr(1), quote := '', escape := '', strict_mode := true, max_line_size := 16000000, encoding := {{ encoding }}
    ) WITH ORDINALITY
)
{%- endmacro %}
