# Houses: Rank five houses from stated weights, with no score to learn from.

# The tree. A name with a list is a group; every other name is a column of the table.
tree:
  House:
    - Comfort: [Surface, Garden, Garage]
    - Location: [Main road, Public transport, Town centre]
    - Price

# Each utility runs from 0 to 1 across its range, so adding or removing a house never reorders the others.
# Points draw a curve of your own: here the first 150 m² count for the most.
criteria:
  Surface: {points: {40: 0, 150: 0.8, 500: 1}, label: Living area, unit: m²}
  Garden: {points: {0: 0, 150: 0.7, 1000: 1}, unit: m²}
  Garage: {levels: [no, yes]}  # from worst to best
  Main road: {shape: decreasing, range: [0, 5], label: Distance to a main road, unit: km}
  Public transport: {shape: decreasing, range: [0, 5], label: Distance to transport, unit: km}
  Town centre: {shape: decreasing, range: [0, 10], label: Distance to the centre, unit: km}
  Price: {shape: decreasing, range: [250000, 1500000], unit: €}

# These weights and interactions are illustrative, not anyone's measured preferences: put in your own.
groups:
  House:
    weights: {Comfort: 35, Location: 30, Price: 35}
    synergy: [[Comfort, Price, 0.2]]  # both are needed
  Comfort:
    weights: {Surface: 60, Garden: 25, Garage: 15}
  Location:
    weights: {Main road: 25, Public transport: 35, Town centre: 40}
    redundancy: [[Main road, Public transport, 0.3]]  # either will do

id: Name
