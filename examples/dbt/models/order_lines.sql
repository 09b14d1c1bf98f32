{{ config(materialized='table') }}

SELECT tid, item FROM 'orders.csv'
