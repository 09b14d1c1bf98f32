{#- A mistyped table name must not find one of our Python variables. -#}
SET python_enable_replacements = false;
SET enable_progress_bar = false;
SET temp_directory = {{ spill | literal }};
{% if threads %}
SET threads = {{ threads | literal }};
{% endif %}
