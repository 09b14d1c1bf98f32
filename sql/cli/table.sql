FROM {% if schema is defined %}{{ schema | identifier }}.{% endif %}{{ name | identifier }}
