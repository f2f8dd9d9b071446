# Fuel economy: Learn what made 406 cars of 1970 to 1982 go further on a gallon.

# The tree. A name with a list is a group; every other name is a column of the table.
# Time to 60 mph is left out: it mostly repeats power and weight, and beside them its direction reverses.
tree:
  Efficiency:
    - Engine: [Cylinders, Displacement, Horsepower]
    - Weight
    - Design: [Model year, Origin]

# A shape says which way is better; "auto" lets the data decide. The curve itself is learned.
criteria:
  Cylinders: {shape: peak}  # four do best: the cars with three have thirsty rotary engines
  Displacement: {shape: decreasing, label: Engine size, unit: cu in}
  Horsepower: {shape: decreasing, label: Power, unit: hp, missing: typical}  # six cells are empty
  Weight: {shape: auto, unit: lb}
  Model year: {shape: increasing}
  # Origin is text without an order, so each region gets a utility of its own.

# Eight cars have no figure here: they are scored, but not learned from.
target: {column: Fuel economy, task: regression, unit: mpg}
id: Name
