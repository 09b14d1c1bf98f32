{#- DuckDB would add to what an earlier reading of the file refused. -#}
DROP TABLE IF EXISTS temp.{{ (rejects ~ "_rejects") | identifier }};
DROP TABLE IF EXISTS temp.{{ (rejects ~ "_scans") | identifier }};
