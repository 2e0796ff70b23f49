"""`audit` and `select`."""

from pathlib import Path
from typing import Annotated, Any

from ..bulk.records import RunOptions
from ..choices import DefaultName, ModelKind, Target
from ..data.options import Reading
from ..errors import InputError
from ..extras import require_extra
from ..options import Option
from ..shipping.projects.options import Encoder, KindOfModel, MinSteps, TrainOptions, Vectors
from .corpora import Corpus
from .declaring import takes
from .scoring import Json, Show
from .tagging import AnyModel, RawText

Tool = Annotated[str, Option("The format of `--output`.", Target)]


@takes(Reading)
def audit(
    corpus: Corpus,
    output: Annotated[
        str | Path | None,
        Option("The documents to correct.", alias="-o", unset=DefaultName("audit.json")),
    ] = None,
    *,
    to: Tool = Target.label_studio,
    top: Annotated[int, Option("How many suspects' documents are written.", min=1)] = 200,
    html: Annotated[
        str | Path | None,
        Option("The report, with every suspect.", unset=DefaultName("audit.html")),
    ] = None,
    json: Json = None,
    show: Show = 10,
    lang: Annotated[str, Option("A spaCy language code.")] = "xx",
    vectors: Vectors = None,
    model: KindOfModel = ModelKind.auto,
    encoder: Encoder = None,
    folds: Annotated[
        int, Option("Parts of the corpus. Each is judged by a model of the others.", min=2)
    ] = 4,
    epochs: Annotated[int, Option("Of each model's training.", min=1)] = 8,
    min_steps: MinSteps = None,
    seed: Annotated[int, Option("Of the folds and the training.", min=0)] = 0,
    workers: Annotated[
        int | None, Option("How many models train at once.", min=1, shown="one for each core")
    ] = None,
    **reading: Any,
) -> list[dict[str, Any]]:
    """Rank the likely errors in annotated data, by cross-validation.

    Returns all suspects, the likeliest first. It writes only the files that you name.
    """
    require_extra("torch", "An audit trains models, so it")
    from ..data.corpus import Source
    from ..data.destinations import destinations_for
    from ..data.language import new_pipeline
    from ..data.write import choose_target, write_corpus
    from ..evaluation.report import render_audit
    from ..outputs import write_json, write_text
    from ..pipeline.tokenizer import read_markup
    from ..tasks.audit import Audit, with_notes
    from ..tasks.audit_folds import opinions_of_folds
    from ..training.choice import check_request
    from ..training.held_out import opinions_in

    check_request(model, encoder, transformer=None, base=None)
    destinations = destinations_for(corpus, vectors, encoder)
    target = choose_target(output, to, destinations) if output else None
    destinations.reports(html=html, json=json)
    read_markup(nlp := new_pipeline(lang), True, any_script=True)
    docs = (source := Source(corpus, Reading(**reading))).read(nlp)
    source.reading.labels.note_unused()
    if (opinions := opinions_in(docs)) is None:
        training = TrainOptions(
            (),
            lang=lang,
            vectors=vectors,
            model=model,
            encoder=encoder,
            epochs=epochs,
            min_steps=min_steps,
            seed=seed,
        )
        opinions = opinions_of_folds(docs, training, folds, workers)
    found = Audit(docs, opinions, str(source.name))
    suspects = list(map(found.describe, found.suspects))
    if html:
        write_text(Path(html), render_audit(found.corpus, found.suggested, found.suspects))
    if json:
        write_json(Path(json), {"suspects": suspects})
    if output and target:
        write_corpus(with_notes(docs, suspects[:top]), Path(output), target)
    return suspects


@takes(RunOptions, without=["part_size"])
def select(
    model: AnyModel,
    texts: RawText,
    output: Annotated[
        str | Path | None,
        Option("The file to write.", alias="-o", unset=DefaultName("selected.json")),
    ] = None,
    *,
    words: Annotated[int, Option("The most tokens to choose.", min=1)] = 5000,
    to: Tool = Target.label_studio,
    **reading: Any,
) -> list[dict[str, Any]]:
    """Choose the passages that are most worth annotating next.

    Returns the passages, the best first. It writes a file only if you name one.
    """
    from ..bulk.tagger import language_of
    from ..bulk.texts import Texts
    from ..data.destinations import destinations_for
    from ..data.language import new_pipeline
    from ..data.write import choose_target, write_corpus
    from ..pipeline.loading import on_disk
    from ..tasks.select import Doubts, Pool, as_docs

    raw = Texts(texts, options := RunOptions(**reading), output=None)
    destinations = destinations_for(model, files=(source.path for source in raw.sources))
    target = choose_target(output, to, destinations) if output else None
    pool = Pool(words, options.text_field)
    with on_disk(model) as name:
        raw.run(name, task=Doubts()).send_to(pool.add)
        lang = language_of(name)
    if not (chosen := pool.choose()):
        raise InputError(
            "the model is in doubt about no passage that fits in --words. It must give "
            "probabilities, as this library's models do"
        )
    if output and target:
        docs = as_docs(chosen, new_pipeline(lang), target)
        write_corpus(docs, Path(output), target, as_predictions=True)
    return [{k: v for k, v in each._asdict().items() if k != "doubts"} for each in chosen]
