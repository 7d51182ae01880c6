"""The names of the methods, apart from their code so that the command's help loads quickly."""

SPORES = ("spore", "spore-cv", "spore-theta", "spore-iip", "spore-exact")
BASELINES = ("ls", "laplacian", "normalized-laplacian", "label-spreading")
METHODS = (*SPORES, *BASELINES, "auto")
