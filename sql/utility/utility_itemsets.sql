{% from "core/mine.sql" import decode, group_column, mine %}
{% from "utility/refusals.sql" import utility_refusals %}
WITH
{% call mine(function, "utility_itemsets") %}
    {{ utility_refusals(function) }}
{% endcall %}

-- This miner's scale is the sum of all positive utilities.
SELECT
    {{ group_column(function) }}
    {{ decode(function, "found.items") }} AS items,
    found.utility / 1e6 AS utility,
    found.utility / scale AS share,
    found.transactions AS transactions
FROM __sqlmine_rows
