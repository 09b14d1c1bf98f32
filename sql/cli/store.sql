CREATE {{ "OR REPLACE " if replace }}TABLE {{ table | identifier }} AS FROM {{ result }} {{ order }}
