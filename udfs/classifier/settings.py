"""The constants of the boosted method.

Gains are chi-squared values: twice the log-likelihood that a rule adds. Costs are in units of the gain that a
meaningless rule has on average, and are taken off a rule's gain.
"""

# Each weight is held back as if by a normal prior of variance 1 / RIDGE.
RIDGE = 3.0
# The ridge is less, in proportion, for a class of fewer rows than this, which could else never outvote the priors.
SMALL_CLASS = 50
# A find is a copy of a rule if their degrees have this cosine, and it pulls at most this much harder than the ridge.
COPY_COSINE = 0.9
COPY_PULL = 1.25
# For each condition after the first.
CONDITION_COST = 4.0
# For each value of a set after the first.
VALUE_COST = 2.0
# For each halving of a ramp's width, since sharp cuts fit noise more easily.
SHARPNESS_COST = 0.7
# The unit of costs shrinks as the fit improves. This floor keeps a good fit from being padded with near copies.
LEAST_NOISE = 0.2

# The quantiles at which a ramp may start or stop, and the rows from which there are twice as many.
KNOTS = 32
ROWS_FOR_FINE_KNOTS = 10_000
# The partial rules that are extended at each length.
BEAM = 2
# The most values that a condition lists, as wanted or as unwanted.
MOST_VALUES = 5
# The most values that a column may have for a condition to list the unwanted ones.
MOST_VALUES_TO_NEGATE = 50
# The classes that are searched for each rule.
CLASSES_TRIED = 4
# Newton's method overshoots for rare classes, so no weight moves further than this at once.
LONGEST_STEP = 3.0
