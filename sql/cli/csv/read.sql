{#- Reads with nothing left to detect. Text loses the spaces around it, and the columns in `types` are cast. -#}
SELECT
{% for name, type in csv.columns.items() %}
{% set column = name | identifier %}
        {%+ if type == "VARCHAR" %}nullif(trim({{ column }}), ''){{ "::" ~ types[name] if name in types }} AS {% endif %}{{ column }}{{ "," if not loop.last }}
{% endfor %}
    FROM read_csv(
        {{ csv.path | literal }}, auto_detect := false, header := true, skip := {{ csv.skip | literal }},
        delim := {{ csv.delimiter | literal }}, quote := '"', escape := '"', decimal_separator := {{ csv.options.decimal | literal }}, encoding := {{ csv.options.encoding | literal }},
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
