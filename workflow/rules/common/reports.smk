# Tables and figures


def table_files(stems):
    kinds = "tsv", "md", "tex", "json"
    return [f"results/tables/{stem}.{kind}" for stem in stems for kind in kinds]


def figure_files(stems):
    return [f"results/figures/{stem}.{kind}" for stem in stems for kind in ("png", "pdf")]


def caption_name(stem):
    """The figures of one kind share a caption, whatever their data set."""
    if stem.startswith(tuple(f"{kernel}." for kernel in OWN_KERNELS)):
        return "parameter"
    return re.sub(r"^(figure(?:2|3_4|5_6|7_8))_.*", r"\1", stem)


def caption_files(stems):
    return {stem: str(ROOT / "workflow" / "report" / f"{caption_name(stem)}.rst") for stem in stems}


def in_report(path, kind, **options):
    return report(path, caption=f"../report/{kind}.rst", category="Kernel selection", **options)


def reported(files, stem, category):
    """A table's or figure's files, with the first of them in Snakemake's report."""
    first, *others = files([stem])
    return [report(first, caption=f"../report/{stem}.rst", category=category), *others]


def reported_tables(stems):
    files = {stem: table_files([stem]) for stem in stems}
    return [
        [in_report(tsv, stem, subcategory="Tables", labels={"table": stem}), *others]
        for stem, (tsv, *others) in files.items()
    ]


def reported_figure(kind, dataset=None):
    png, pdf = figure_files([f"{kind}_{dataset}" if dataset else kind])
    labels = {"figure": kind, "data set": dataset or "none"}
    return [in_report(png, caption_name(kind), subcategory="Figures", labels=labels), pdf]


def shown(*keys):
    """The settings that a table or figure depends on."""
    return {key: config[key] for key in ("from_record", *keys)}
