FROM ({{ source.loaded }}) WHERE (
{{ source.where or "true" }}
)
