FROM train_classifier(
    'cases', {{ target | literal }}{{ ", terms := 'terms'" if has_terms }}
    {% for name, value in arguments.items() %}
    , {{ name }} := {{ value | literal }}
    {% endfor %}
)
