strptime({{ text }}, {{ layout }})::{{ "DATE" if kind == "date" else "TIMESTAMPTZ" }}
