{#- Left to itself, DuckDB looks past a title for the delimiter. -#}
SELECT Delimiter
FROM sniff_csv({{ path | literal }}, quote := '"', escape := '"', comment := '', encoding := {{ options.encoding | literal }})
