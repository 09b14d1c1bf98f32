COPY (FROM {{ result }} {{ order }}) TO {{ path | literal }} (FORMAT parquet, USE_TMP_FILE false)
