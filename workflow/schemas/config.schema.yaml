$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of a run, after config/config.yaml has filled in the defaults.
type: object
additionalProperties: false
properties:
  mirror: {type: [string, "null"]}
  from_record: {type: boolean}
  datasets:
    type: array
    minItems: 1
    uniqueItems: true
    items: &name
      type: string
      pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$(?!\n)'
      description: a name of ASCII letters, digits, dots, hyphens and underscores
  own_datasets:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [path]
      properties:
        path: {type: string, minLength: 1}
        label: {type: string}
        smiles: {type: string}
        skip_invalid: {type: boolean}
  models:
    description: Described by models.schema.yaml.
  shard_size: {type: integer, minimum: 1}
  kernels:
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: string}
  grids:
    type: object
    properties:
      wl: &eta_alone
        type: object
        additionalProperties: false
        properties:
          eta: &depths
            type: array
            minItems: 1
            uniqueItems: true
            items: {type: integer, minimum: 0}
      shortest_path: {type: object, maxProperties: 0}
      random_walk: *eta_alone
      odd_st:
        type: object
        additionalProperties: false
        properties:
          eta: *depths
          omega: &positives
            type: array
            minItems: 1
            uniqueItems: true
            items: &positive {type: number, exclusiveMinimum: 0}
      nspdk:
        type: object
        additionalProperties: false
        properties: {eta: *depths, d: *depths}
      wl_oa: *eta_alone
    additionalProperties:
      type: object
      description: Any other kernel checks its own parameters.
      additionalProperties:
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: [number, boolean, string]}
  backends:
    type: object
    additionalProperties: false
    properties:
      wl: &backend {enum: [auto, grakel, native]}
      shortest_path: *backend
      random_walk: *backend
  Cs: *positives
  folds:
    type: array
    minItems: 1
    maxItems: 2
    uniqueItems: true
    items: {type: integer, minimum: 2}
  seed: {type: integer, minimum: 0, maximum: 4294967295}
  normalization: {enum: [cosine, spectral, none]}
  svm:
    type: object
    additionalProperties: false
    properties:
      solver: {enum: [path, svc]}
      tol: *positive
      budget: *positive
  loss: {enum: [ramp, "01"]}
  epsilons:
    type: array
    minItems: 1
    uniqueItems: true
    items: &epsilon {type: number, minimum: 0}
  timing:
    type: object
    additionalProperties: false
    properties:
      datasets: {type: array, uniqueItems: true, items: *name}
      max_epsilon: *epsilon
      svc_kernels: {type: array, uniqueItems: true, items: {type: string}}
  verify:
    type: object
    additionalProperties: false
    properties:
      matrices: {type: integer, minimum: 1}
      seed: {type: integer, minimum: 0}
  transduction:
    description: Described by transduction.schema.yaml.
    type: object
