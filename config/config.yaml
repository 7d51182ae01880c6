# The defaults: an offline run on MUTAG. config/README.md explains each setting.

mirror: null
from_record: false

datasets: [MUTAG]
own_datasets: {}

models: {}
shard_size: 50000

kernels: [wl, shortest_path, random_walk, odd_st, nspdk]
grids:
  wl:
    eta: [1, 2, 3, 4, 5, 6, 7, 8]
  shortest_path: {}
  random_walk:
    eta: [1, 2, 3, 4, 5, 6, 7, 8]
  odd_st:
    eta: [1, 2, 3, 4, 5, 6, 7, 8]
    omega: [0.5, 0.7, 0.9, 1.0, 1.1, 1.2, 1.4, 1.6, 1.8]
  nspdk:
    eta: [1, 2, 3, 4, 5, 6, 7, 8]
    d: [1, 2, 3, 4, 5, 6, 7, 8]
  wl_oa:
    eta: [1, 2, 3, 4, 5, 6, 7, 8]
# auto is GraKeL where it is installed, and native elsewhere.
backends:
  wl: auto
  shortest_path: auto
  random_walk: native

Cs: [1.0e-11, 1.0e-10, 1.0e-9, 1.0e-8, 1.0e-7, 1.0e-6, 1.0e-5, 1.0e-4, 1.0e-3, 1.0e-2, 1.0e-1,
     1.0e+0, 1.0e+1, 1.0e+2, 1.0e+3, 1.0e+4, 1.0e+5, 1.0e+6, 1.0e+7]
folds: [10, 5]
seed: 42
normalization: cosine
svm:
  solver: path
  tol: 1.0e-3
  budget: 1.0

loss: ramp
epsilons: [0, 0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7]
timing:
  datasets: [MUTAG]
  max_epsilon: 0.5
  svc_kernels: []

verify:
  matrices: 1
  seed: 0

transduction:
  datasets: [wine, wdbc, digits-3-8, quadrants-3-8-noise]
  own_networks: {}
  graph: rbf
  neighbours: 10
  max_vertices: 100
  methods: [spore, spore-cv, spore-theta, spore-iip, spore-exact,
            ls, laplacian, normalized-laplacian, label-spreading,
            spore-iip-cv, auto, auto-features, svc, largest-class]
  spore: {C: 1, beta: 1, mu: 1, tol: 1.0e-3, steps: 10}
  draws: 10
  fewer_draws: {}
  fraction: 0.1
  curve: [0.05, 0.2, 0.4]
  small: 500
  studies:
    datasets: [wdbc, digits-3-8]
    draws: 3
    steps: 100
    mus: [0, 0.01, 0.1, 1, 10, 100]
    complete_graphs: [200]
    sizes: [50, 100, 200]
