shop:
  target: local
  outputs:
    local:
      type: duckdb
      path: shop.duckdb
      threads: 2
      plugins:
        - module: sqlmine.integrations.dbt
