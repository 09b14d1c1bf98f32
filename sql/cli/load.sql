CREATE OR REPLACE TEMP TABLE {{ table | identifier }} AS FROM (
{{ query }}
)
