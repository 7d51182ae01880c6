$schema: https://json-schema.org/draft/2020-12/schema
description: The `transduction` block of the settings.
type: object
additionalProperties: false
properties:
  datasets: &names
    type: array
    uniqueItems: true
    items: &name
      type: string
      pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$(?!\n)'
      description: a name of ASCII letters, digits, dots, hyphens and underscores
  own_networks:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [graphs, labels]
      properties:
        graphs:
          type: array
          minItems: 1
          uniqueItems: true
          items: {type: string, minLength: 1}
        labels: {type: string, minLength: 1}
        label: {type: string}
  graph: {enum: [rbf, knn]}
  neighbours: &count {type: integer, minimum: 1}
  max_vertices: {type: integer, minimum: 20}
  methods:
    type: array
    minItems: 1
    uniqueItems: true
    items:
      enum: [spore, spore-cv, spore-theta, spore-iip, spore-exact,
             ls, laplacian, normalized-laplacian, label-spreading,
             spore-iip-cv, auto, auto-features, svc, largest-class]
  spore:
    type: object
    additionalProperties: false
    properties:
      C: &positive {type: number, exclusiveMinimum: 0}
      beta: {type: number, minimum: 0}
      mu: *positive
      tol: &fraction {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      steps: *count
  draws: *count
  fewer_draws:
    type: object
    additionalProperties: *count
  fraction: *fraction
  curve: {type: array, uniqueItems: true, items: *fraction}
  small: {type: integer, minimum: 0}
  studies:
    type: object
    additionalProperties: false
    properties:
      datasets: *names
      draws: *count
      steps: *count
      mus: {type: array, minItems: 1, uniqueItems: true, items: {type: number, minimum: 0}}
      complete_graphs: {type: array, uniqueItems: true, items: {type: integer, minimum: 10}}
      sizes: {type: array, uniqueItems: true, items: {type: integer, minimum: 10, maximum: 1797}}
