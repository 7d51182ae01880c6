# Both papers in full. Whatever is not set here is as in config.yaml.

datasets: [MUTAG, CPDB, AIDS, CAS, NCI1, NCI109]

backends:
  wl: native
  shortest_path: native
  random_walk: native

timing:
  datasets: [AIDS]
  svc_kernels: [wl]

transduction:
  datasets: [breast-cancer, diabetes, fourclass, heart, ionosphere, sonar,
             mnist-1-2, mnist-3-8, mnist-4-9, cora, polblogs,
             mfeat-1-2, mfeat-3-8, mfeat-4-9, mfeat-3-8-noise]
  max_vertices: 200
  draws: 20
  fewer_draws: {cora: 5, polblogs: 10}
  studies:
    datasets: [breast-cancer, heart, sonar, mnist-3-8]
    draws: 5
    complete_graphs: [50, 200, 800]
    sizes: [50, 100, 200, 400, 800, 1600]
