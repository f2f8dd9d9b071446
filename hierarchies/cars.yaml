# Cars: Learn why 1,728 cars were rated from unacceptable to very good on cost, comfort and safety.

# The tree. A name with a list is a group; every other name is a column of the table.
tree:
  Car:
    - Price: [Purchase price, Maintenance cost]
    - Technical:
        - Comfort: [Doors, Seats, Boot]
        - Safety

# Levels run from worst to best. How far apart they lie is learned.
criteria:
  Purchase price: {levels: [very high, high, medium, low]}
  Maintenance cost: {levels: [very high, high, medium, low]}
  Doors: {levels: [2, 3, 4, 5 or more]}
  Seats: {levels: [2, 4, 5 or more]}
  Boot: {levels: [small, medium, big], label: Boot size}
  Safety: {levels: [low, medium, high]}

# The column to learn from, and the column that names each car.
target: {column: Verdict, task: classification, levels: [unacceptable, acceptable, good, very good]}
id: Name
