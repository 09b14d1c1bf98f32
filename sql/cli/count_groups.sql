SELECT count(*) FROM (SELECT DISTINCT {{ group | identifier }} FROM {{ result }})
