SELECT {{ value | literal }} AS {{ name | identifier }}
