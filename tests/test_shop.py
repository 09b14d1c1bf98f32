from sqlmine import shop


def test_a_seed_gives_the_same_orders():
    assert shop.orders(200, seed=3) == shop.orders(200, seed=3) != shop.orders(200, seed=4)


def test_every_basket_holds_known_products_once():
    lines = shop.orders(300).to_pylist()
    assert {line["tid"] for line in lines} == set(range(1, 301))
    assert {line["item"] for line in lines} <= shop.PRODUCTS.keys()
    assert len({(line["tid"], line["item"]) for line in lines}) == len(lines)


def test_the_strong_pairs_are_the_planted_ones(con):
    con.register("orders", shop.orders())
    query = "FROM association_rules('orders', min_support := 0.02, min_lift := 2, max_length := 2)"
    pairs = [{*left, *right} for left, right, *_ in con.execute(query).fetchall()]
    errands = [errand.chances.keys() for errand in shop.ERRANDS.values()]
    assert all(any(pair <= errand for errand in errands) for pair in pairs)
    assert all(any(pair <= errand for pair in pairs) for errand in errands)


def test_sales_extend_the_orders_with_products_of_the_taxonomy():
    sales, orders = shop.sales(300).to_pylist(), shop.orders(300).to_pylist()
    assert [{name: line[name] for name in orders[0]} for line in sales if line["item"] in shop.PRODUCTS] == orders
    listed = shop.products()["item"].to_pylist()
    assert len(listed) == len(set(listed))
    assert {line["item"] for line in sales} | shop.PRODUCTS.keys() <= set(listed)
