$schema: https://json-schema.org/draft/2020-12/schema
description: The setting `models`, with its short forms written out.
type: object
propertyNames: &name
  pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$(?!\n)'
  description: a name of ASCII letters, digits, dots, hyphens and underscores
additionalProperties:
  type: object
  additionalProperties: false
  required: [data]
  properties:
    data: &text {type: string, minLength: 1}
    label: {type: array, minItems: 1, uniqueItems: true, items: *text}
    all_labels: {type: boolean}
    task: {enum: [classify, regress]}
    smiles: *text
    id: *text
    sheet: *text
    split: *text
    skip_invalid: {type: boolean}
    strip_salts: {type: boolean}
    kernels:
      type: array
      minItems: 1
      uniqueItems: true
      items:
        enum: [wl, shortest_path, random_walk, odd_st, nspdk, wl_oa,
               environments, skeleton, roles, role_pairs, group_pairs, properties, descriptors,
               wl_2, wl_1, wl_4, wl_7, paths, small_pairs, large_pairs,
               coarse_1, coarse_0, fine_1, fine_0]
    seed: {type: integer, minimum: 0, maximum: 4294967295}
    landmarks: {type: integer, minimum: 10, maximum: 8000}
    shard_size: {type: integer, minimum: 1}
    screen:
      type: object
      propertyNames: *name
      additionalProperties:
        type: object
        additionalProperties: false
        required: [data]
        properties: {data: *text, smiles: *text, id: *text, sheet: *text}
