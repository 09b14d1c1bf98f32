{#- The way from an item table through a kernel and back to rows. -#}
{% from "core/checks.sql" import checks, fail, guard, refuse, refuse_lengths %}
{% from "core/encode.sql" import encode, encode_plain, items_are_keys, keyed, refuse_lists %}
{% from "core/relations.sql" import is_absent %}

{% macro argument(function, parameter) -%}
{% set look = function.first_look %}
{% if parameter.name.endswith("_items") %}
CASE WHEN {{ parameter.name }} IS NOT NULL THEN (
    SELECT coalesce(list(key), []) FROM {{ keyed(function) }}
    WHERE {{ parameter.name }} IS NOT NULL AND item IN (
        SELECT try(cast_to_type([wanted], dictionary))[1]
        FROM unnest(try_cast({{ parameter.name }} AS VARCHAR[])) AS listed(wanted), __sqlmine_dictionary
    )
) END
{%- elif look and parameter.name in look.fills %}
coalesce({{ parameter.name }}::VARCHAR, CASE WHEN {{ look.unless | join(" IS NULL AND ") }} IS NULL THEN '{{ look.fills[parameter.name] }}' END)
{%- else %}
{{ parameter.name }}::VARCHAR
{%- endif %}
{%- endmacro %}

{#- Each numbered item's attribute as a number, or 0. -#}
{% macro attributes(function) -%}
(
    SELECT list(number ORDER BY key ASC)
    FROM (
        SELECT key, CASE
            {% call refuse(function, "attribute <> last_attribute") %}
                'the item ''', item::VARCHAR, ''' has two attributes, ''', attribute::VARCHAR, ''' and ''',
                last_attribute::VARCHAR, '''. Give each item one, or set attribute_col := NULL.'
            {% endcall %}
            WHEN attribute IS NULL THEN 0
            ELSE dense_rank() OVER (ORDER BY attribute ASC)
        END AS number
        FROM {{ keyed(function) }}
        WHERE NOT {{ is_absent("attribute") }}
    )
)
{%- endmacro %}

{#- Defines __sqlmine_rows: `found`, a struct of this shape, with `total` and what `decode` needs.
    The caller adds its own refusals. -#}
{% macro mine(function, shape) -%}
{% set refusals %}
    {% if function.takes("min_support") %}
    {% call refuse(function, "min_support IS NOT NULL AND min_count IS NOT NULL") %}
        'min_support := ', min_support, ' and min_count := ', min_count, ' are both given. Keep one.'
    {% endcall %}
    {% endif %}
    {{ refuse_lengths(function) }}
    {% if function.takes("group_col") %}
    {% call refuse(function, "lower(group_col::VARCHAR) IN " ~ (function.columns | list | literal)) %}
        'group_col := ''', group_col, ''' is also a column of the result. Rename it in the source.'
    {% endcall %}
    {% endif %}
    {{ caller() }}
{% endset %}
{{ encode_plain() if function.is_plain else encode(function) }},

__sqlmine_mined AS (
    SELECT __sqlmine_mine(
        {{ "json_merge_patch(" if function.takes("taxonomy") }}json_object(
            'function', '{{ function.name }}',
            'connection', current_connection_id(),
            'scheduler', getvariable('sqlmine_scheduler')::VARCHAR,
            'threads', current_setting('threads'),
            'memory_limit', try(parse_formatted_bytes(current_setting('memory_limit'))),
            {% for parameter in function.parameters if parameter.kind.check in ("number", "choice", "flag", "list") %}
            '{{ parameter.name }}', {{ argument(function, parameter) }},
            {% endfor %}
            {% if function.takes("group_col") %}
            'group_sizes', (SELECT list(size ORDER BY key ASC) FROM __sqlmine_groups),
            {% endif %}
            'attributes', {{ "NULL" if function.is_plain else attributes(function) }}
        ){{ ", (FROM __sqlmine_hierarchy))" if function.takes("taxonomy") }},
        packs,
        labels,
        is_numbered
    ) AS mined
    FROM __sqlmine_encoded
    {# The UDF has to check numbers and choices, and binding those checks here would add a tenth to a small call. #}
    {% if function.is_plain %}
    {# The columns are known to be right. The one row here is always read, so the checks need no subquery. #}
    WHERE {% call checks(function, ("number", "choice", "column")) %}{{ refusals }}{% endcall %}
    {% else %}
    WHERE {% call guard(function, "__sqlmine_source", ("number", "choice")) %}{{ refuse_lists(function) }}{{ refusals }}{% endcall %}
    {% endif %}
),

__sqlmine_blobs AS (
    -- Grouping changes nothing, but DuckDB reads a grouped result on all its threads.
    {% set facts = "total" if function.is_plain else "total, scale" %}
    SELECT any_value(blob) AS blob, {{ facts }}{{ ", group_key" if function.takes("group_col") }}
    FROM (
        SELECT
            unnest(mined.blobs) AS blob, unnest(range(len(mined.blobs))) AS number,
            {{ "unnest(mined.groups) AS group_key," if function.takes("group_col") }}
            unnest(mined.totals) AS total{{ ", unnest(mined.scales) AS scale" if not function.is_plain }}
        FROM __sqlmine_mined
        WHERE CASE WHEN mined.error IS NULL THEN true ELSE {% call fail(function) %}mined.error{% endcall %} END
    )
    GROUP BY number, {{ facts }}{{ ", group_key" if function.takes("group_col") }}
),

__sqlmine_rows AS (
    SELECT *
    FROM (
        SELECT unnest(__sqlmine_unpack_{{ shape }}(blob)) AS found, {{ facts }}
        {% if function.takes("group_col") %}
            -- A join would put the blobs in its hash table, and read them on one thread.
            , (SELECT list(named_grp ORDER BY key ASC) FROM __sqlmine_groups)[group_key] AS named_grp
        {% endif %}
        FROM __sqlmine_blobs
    ){{ ", __sqlmine_dictionary" if not function.is_plain }}
)
{%- endmacro %}

{#- A list of keys from __sqlmine_rows, or a list of such lists, as items of the source's type. -#}
{% macro decode(function, keys, is_nested=false) -%}
{% if function.is_plain %}
cast_to_type({{ keys }}, (SELECT [item] FROM __sqlmine_columns LIMIT 0))
{%- else %}
CASE
    WHEN {{ items_are_keys(function, "dictionary[1]", "attribute") }} THEN cast_to_type({{ keys }}, {{ "[dictionary]" if is_nested else "dictionary" }})
    {% if is_nested %}
    ELSE list_transform({{ keys }}, lambda __keys: list_transform(__keys, lambda __key: dictionary[__key]))
    {% else %}
    ELSE list_transform({{ keys }}, lambda __key: dictionary[__key])
    {% endif %}
END
{%- endif %}
{%- endmacro %}

{#- A list of keys and whole degrees, as a fuzzy set of the source's values. -#}
{% macro fuzzy_set(cells, name, dictionary, are_keys) -%}
CASE
    WHEN {{ are_keys }} THEN cast_to_type(
        list_transform({{ cells }}, lambda __cell: { {{ name }}: __cell.key, degree: __cell.degree / scale }),
        [{ {{ name }}: {{ dictionary }}[1], degree: 1e0 }]
    )
    ELSE list_transform({{ cells }}, lambda __cell: { {{ name }}: {{ dictionary }}[__cell.key], degree: __cell.degree / scale })
END
{%- endmacro %}

{#- A kernel's count, which is in units of 1 / scale, as the user sees it. -#}
{% macro decode_count(function, count) -%}
{% if function.is_plain %}
{{ count }}
{%- else %}
CASE WHEN typeof(count_type) = 'BIGINT' THEN {{ count }} ELSE cast_to_type({{ count }} / scale, count_type) END
{%- endif %}
{%- endmacro %}

{#- The number of transactions, in the units of a kernel's counts. -#}
{% macro whole(function, total="total") -%}
{{ total if function.is_plain else "(" ~ total ~ " * scale)" }}
{%- endmacro %}

{% macro support(function, count, total="total") -%}
{{ count }} / {{ whole(function, total) }}
{%- endmacro %}

{#- The rule shape, from a row with the fields of shapes.RULES. -#}
{% macro rule_columns(function) -%}
{{ group_column(function) }}
{{ decode(function, "found.antecedent") }} AS antecedent,
{{ decode(function, "found.consequent") }} AS consequent,
{{ rule_numbers(function) }}
{%- endmacro %}

{% macro rule_numbers(function, total="total") -%}
{{ support(function, "found.count", total) }} AS support,
found.count / nullif(found.antecedent_count, 0) AS confidence,
found.count::DOUBLE * {{ whole(function) }} / nullif(found.antecedent_count::DOUBLE * found.consequent_count, 0) AS lift,
{{ decode_count(function, "found.count") }} AS count,
{{ decode_count(function, "found.antecedent_count") }} AS antecedent_count,
{{ decode_count(function, "found.consequent_count") }} AS consequent_count,
total
{%- endmacro %}

{#- The result's first column, with its comma, if the call has a group_col. -#}
{% macro group_column(function) -%}
{{ "named_grp.* EXCLUDE (__sqlmine_absent)," if function.takes("group_col") }}
{%- endmacro %}
