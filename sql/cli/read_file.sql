FROM {{ reader }}({{ path | literal }}{{ ", encoding := " ~ (encoding | literal) if encoding }})
