# The jobs' environment under `--sdm conda`, at the versions of requirements.txt.
# graphgram itself comes from wherever Snakemake found it.
channels:
  - conda-forge
dependencies:
  - python =3.11
  - pip
  - pip:
      - GraKeL==0.1.11
      - Jinja2==3.1.6
      - jsonschema==4.26.0
      - lazy-loader==0.6
      - matplotlib==3.11.2
      - networkx==3.6.1
      - numba==0.68.1
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pooch==1.9.0
      - PyYAML==6.0.5
      - rdkit==2026.9.3
      - requests==2.34.2
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - snakemake==9.27.2
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
