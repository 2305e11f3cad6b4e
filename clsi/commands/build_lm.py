"""clsi build-lm"""

import re
from pathlib import Path

import click

from clsi.commands import options
from clsi.commands.translation import option, subcommand
from clsi.messages import Message
from clsi.text.terminal import printable


def _thresholds(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> tuple[int, ...] | None:
    if text is None:
        return None
    parts = re.split(r"[,，\s]+", text.strip())
    counts = [int(part) for part in parts if part.isdecimal()]
    if len(counts) != len(parts) or len(counts) > 3 or counts[0] or counts != sorted(counts):
        raise click.BadParameter(Message("usage.prune"))
    return (*counts, counts[-1], counts[-1])[:3]


@subcommand("build-lm")
@click.argument("corpus", type=options.INPUT, nargs=-1, required=True)
@option("-o", "--output", type=options.FILE, default="clsi.lm", show_default=True, help="help.lm_output")
@option("--segmented", is_flag=True, help="help.segmented")
@option("--vocab-size", type=click.IntRange(min=1), metavar="N", help="help.vocab_size")
@option("--prune", metavar="0,1,1", callback=_thresholds, help="help.prune")
@option("--arpa", type=options.FILE, metavar="OUT", help="help.arpa")
@option("--verify", is_flag=True, help="help.verify")
@option("--test", type=options.FILE, help="help.test")
@options.force_option
@options.encoding_option
@options.jobs_option
def command(
    corpus: tuple[Path, ...],
    output: Path,
    segmented: bool,
    vocab_size: int | None,
    prune: tuple[int, int, int] | None,
    arpa: Path | None,
    verify: bool,
    test: Path | None,
    encoding: str | None,
    jobs: int,
) -> None:
    from clsi.files.documents.reading import read_text
    from clsi.files.outputs import kinds
    from clsi.files.outputs.guard import check_outputs
    from clsi.lm.arpa_writing import write_arpa
    from clsi.wfst import building
    from clsi.wfst import verify as verifying
    from clsi.wfst.compile import compile_wfst
    from clsi.wfst.files import can_serve, save_lm

    files = building.corpus_files(corpus)
    check_outputs([(output, kinds.LM), (arpa, kinds.ARPA)], [*files, test])
    if verify:
        verifying.require_kenlm()
    test_text = read_text(test, encoding) if test else None
    ngrams = building.make_ngrams(files, segmented, vocab_size, prune, encoding, jobs)
    wfst = compile_wfst(ngrams, ", ".join(sorted(path.name for path in corpus)[:10]))
    lines = [Message("lm.count", order=n, count=count) for n, count in enumerate(wfst.ngram_counts, 1)]
    if test_text is not None:
        tokens = building.held_out_tokens(wfst, test_text, segmented, jobs)
        lines.append(Message("lm.perplexity", path=test, perplexity=building.perplexity(wfst, tokens)))
    if verify:
        gap = verifying.verify(wfst, ngrams, building.find_arpa(files), encoding)
        lines.append(Message("lm.verified", count=verifying.SENTENCES, gap=gap))
    if arpa:
        write_arpa(ngrams, arpa, jobs)
    save_lm(wfst, output)
    can_serve(wfst, output)
    lines.append(Message("lm.saved", path=output, megabytes=output.stat().st_size / 1e6))
    click.echo(printable("\n".join(lines)))
