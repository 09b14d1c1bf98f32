{#- Reads with nothing left to detect. Text loses the spaces around it, and may then get a narrower type. -#}
{% from "cli/csv/narrow.sql" import narrow %}
SELECT
{% for name, type in csv.columns.items() if name not in csv.empty_columns %}
{% set column = name | identifier %}
{% set text = "nullif(trim(" ~ column ~ "), '')" %}
        {%+ if type == "VARCHAR" %}{{ narrow(text, csv.narrowed[name], csv) if name in csv.narrowed else text }} AS {% endif %}{{ column }}{{ "," if not loop.last }}
{% endfor %}
    FROM read_csv(
        {{ path | literal }}, auto_detect := false, hive_partitioning := false, header := true, skip := {{ csv.skip | literal }},
        delim := {{ csv.delimiter | literal }}, quote := '"', escape := '"', decimal_separator := {{ csv.decimal | literal }}, encoding := {{ csv.encoding | literal }},
{% if csv.date_format %}
        dateformat := {{ csv.date_format | literal }},
{% endif %}
{% if csv.timestamp_format %}
        timestampformat := {{ csv.timestamp_format | literal }},
{% endif %}
{% if rejects %}
        rejects_table := {{ (rejects ~ "_rejects") | literal }}, rejects_scan := {{ (rejects ~ "_scans") | literal }},
{% elif csv.has_blank_lines %}
        ignore_errors := true, -- The only lines that do not fit are blank.
{% endif %}
        columns := {
            {%- for name, type in csv.columns.items() %}{{ name | literal }}: {{ type | literal }}{{ ", " if not loop.last }}{% endfor -%}
        }
    )
{% if csv.empty_rows %}
    WHERE trim(concat(*COLUMNS(*))) <> ''
{% endif %}
