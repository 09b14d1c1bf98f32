SELECT system.main.json_serialize_sql({{ query | literal }})
