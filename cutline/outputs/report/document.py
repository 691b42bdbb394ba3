"""Put a report together."""

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import ReportOptions
from cutline.outputs.report.provenance import provenance
from cutline.outputs.report.sections import Section, findings, for_paper
from cutline.text import Translator
from cutline.views.blocks import Details, Paragraph, paragraphs
from cutline.views.glossary import definitions
from cutline.views.methods import methods
from cutline.views.summary import metric_keys, metrics_basis, metrics_table
from cutline.views.tasks import presenter_for
from cutline.web import assets
from cutline.web.markup import render


def report_html(evaluation: Evaluation, options: ReportOptions, t: Translator) -> str:
    data = evaluation.data
    t = t.under(evaluation.settings)
    reference = []
    if evaluation.task.is_classification:  # a regression's details already hold every metric
        basis = paragraphs(metrics_basis(evaluation, t), "caption")
        reference.append(Details(t("report.all_metrics"), [metrics_table(evaluation, t), *basis]))
    reference.append(Details(t("methods.title"), [Paragraph(methods(evaluation, t))]))
    reference.append(Details(t("report.definitions"), definitions(metric_keys(evaluation), t)))
    grounds, *evidence = findings(evaluation, options.include_rows, t)
    folded = [Details(section.title, section.blocks) for section in evidence if section.is_folded]
    hint = Paragraph(t("report.open_to_print"), "caption")
    sections = [
        Section("", presenter_for(evaluation, t).page_to_sign()),
        Section(t("report.grounds"), grounds.blocks),
        *(section for section in evidence if not section.is_folded),
        Section(t("report.reference"), [hint, *folded, *for_paper(reference)]),
        Section(t("report.provenance"), provenance(evaluation, options, t)),
    ]
    return render(
        "report",
        t,
        title=options.title.strip() or t("report.default_title"),
        subtitle=t("report.subtitle", file=data.table.name, task=t(f"task.{data.task}"), rows=data.rows),
        notes=options.notes.strip(),
        sections=sections,
        styles=assets.styles(assets.REPORT_STYLES),
        plotly=assets.text(assets.PLOTLY),
        modules=assets.inline_modules("standalone/report.js"),
    )
