{#- Readies a query's cursor. The stand-in for pg_catalog is on the path only for the queries that read it. -#}
SET search_path = {{ (schemas + ["memory.main"] + (["memory.pg"] if catalogue else [])) | join(",") | literal }};
SET SESSION TimeZone = {{ time_zone | literal }};
BEGIN TRANSACTION READ ONLY;
SELECT system.main.current_connection_id();
