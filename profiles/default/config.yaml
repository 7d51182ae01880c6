# Snakemake applies this profile to every run, over any other, so it holds little.
cores: all
scheduler: greedy
# Not `code`: that goes by a script's date, so a reinstall would repeat hours of fits.
# Each rule has a digest of its code among its params instead.
rerun-triggers: [mtime, params, input, software-env]
rerun-incomplete: true
