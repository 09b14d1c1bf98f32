FROM {{ reader }}({{ path | literal }})
