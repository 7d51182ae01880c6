# Both papers in full. Whatever is not set here is as in config.yaml.

datasets: [MUTAG, CPDB, AIDS, CAS, NCI1, NCI109]

backends:
  wl: native
  shortest_path: native
  random_walk: native

timing:
  datasets: [AIDS]
  svc_kernels: [wl]
