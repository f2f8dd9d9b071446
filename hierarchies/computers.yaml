# Computers: Learn how processor, memory and channels set the performance of 209 computers of the 1980s.

# The tree. A name with a list is a group; every other name is a column of the table.
tree:
  Computer:
    - Processor: [Cycle time, Cache]
    - Memory: [Smallest memory, Largest memory]
    - Channels: [Fewest channels, Most channels]

# A shape says which way is better. Labels and units are what charts and sentences show.
criteria:
  Cycle time: {shape: decreasing, unit: ns}
  Cache: {shape: increasing, label: Cache size, unit: KB}
  Smallest memory: {shape: increasing, unit: KB}
  Largest memory: {shape: increasing, unit: KB}
  Fewest channels: {shape: increasing}
  Most channels: {shape: increasing}

# The column to learn from, and the column that names each computer.
target: {column: Performance, task: regression, label: Published performance}
id: Name
