localrules:
    selection,
    preselection,
    transduction,
    beyond,
    tables,
    figures,
    download,
    verify,


rule selection:
    """The kernel selection paper: its experiment, tables and figures."""
    input:
        table_files(SELECTION_TABLES),
        figure_files(SELECTION_FIGURES),
        available("backends"),


rule preselection:
    """Score every configuration and cross-validate only the shortlist, with no baseline."""
    input:
        selection_results("preselection"),


rule transduction:
    """The SPORE paper: its experiments, tables and figures."""
    input:
        table_files(TRANSDUCTION_TABLES),
        figure_files(TRANSDUCTION_FIGURES),


rule beyond:
    """Our own methods beside their peers and published figures. It downloads its data."""
    input:
        table_files(BEYOND_SETS),
        figure_files(BEYOND_SETS),


rule tables:
    """Every table."""
    input:
        table_files(TABLES),


rule figures:
    """Every figure."""
    input:
        figure_files(FIGURES),


rule download:
    """Fill resources/downloads/ with every file that these settings need."""
    input:
        [downloads(name) for name in DATASETS if name not in config["own_datasets"]],
        TRANSDUCTION_DOWNLOADS,


rule verify:
    """Recompute a seeded sample of the recorded rows, and fail on a mismatch."""
    input:
        verifications,
