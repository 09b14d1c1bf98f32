SELECT count(*) > count(parents) FROM ({{ result.query }})
