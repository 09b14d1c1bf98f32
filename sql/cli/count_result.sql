SELECT count(*) FROM {{ result }}
