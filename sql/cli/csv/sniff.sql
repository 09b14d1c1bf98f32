{#- Errors are passed over only while detecting, so that one bad line does not hide the delimiter. -#}
SELECT Delimiter, Columns, DateFormat, TimestampFormat
FROM sniff_csv(
    {{ path | literal }}, sample_size := -1, ignore_errors := true,
    header := true, skip := {{ skip | literal }}, quote := '"', escape := '"', comment := '',
{% if options.delimiter %}
    delim := {{ options.delimiter | literal }},
{% endif %}
    decimal_separator := {{ (options.decimal or '.') | literal }}, encoding := {{ options.encoding | literal }}
)
