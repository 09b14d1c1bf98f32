DROP MACRO TABLE {{ name | identifier }}
