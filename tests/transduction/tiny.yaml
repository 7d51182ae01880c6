# The least that still gives a transduction table and a figure.
transduction:
  datasets: [iris]
  max_vertices: 30
  methods: [spore, ls]
  draws: 2
  curve: [0.3]
  studies: {datasets: [], complete_graphs: [], sizes: []}
