{#- The first line that was not loaded; a blank one only if they all are. -#}
SELECT
    regexp_full_match(csv_line, '[\s,;|\x1a]*') AS is_blank,
    line,
    left(regexp_extract(csv_line, '[^\r\n]+'), 120),
    error_type::VARCHAR,
    error_message
FROM {{ (rejects ~ "_rejects") | identifier }}
ORDER BY is_blank, line, error_type = 'CAST'
LIMIT 1
