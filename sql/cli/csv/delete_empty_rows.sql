DELETE FROM {{ table | identifier }} WHERE {{ csv.columns | map("identifier") | join(" IS NULL AND ") }} IS NULL
