"""The search for high-utility itemsets, and their rules."""

from sqlmine.udfs.shapes import RULES, Shape

UTILITY_ITEMSETS = Shape("utility_itemsets", ("items",), ("utility", "transactions"))
UTILITY_RULES = Shape("utility_rules", RULES.lists, (*RULES.numbers, "utility"))

MINERS = {"utility_itemsets": ("miner", UTILITY_ITEMSETS), "utility_rules": ("miner", UTILITY_RULES)}

# What a first look gives as min_transactions. Only the miner knows the total, so it is sent as this text.
FIRST_LOOK_TRANSACTIONS = "least(20, total / 100)"


def first_look_transactions(total: int) -> int:
    return min(20, -(-total // 100))
