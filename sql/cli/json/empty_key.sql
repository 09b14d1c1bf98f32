{#- A row if an object has the key "". Behind a byte-order mark, a whole array comes as one value. -#}
SELECT 1
FROM read_json_objects({{ path | literal }}, hive_partitioning := false)
WHERE '' IN json_keys(json) OR '' IN flatten(json_keys(json, '$[*]'))
LIMIT 1
