usage:
  mandatory-flags:
    desc: >-
      The rules call the Python package graphgram, which a deployed module does not bring with it.
      Install it beside Snakemake, from the repository and tag that you deployed:
      `pip install "graphgram[chem,cluster] @ git+ADDRESS@TAG"`.
  software-stack-deployment:
    conda: true
  report: true
