"""The line with which a stage ends."""

from collections.abc import Sequence
from typing import Any

from ptbvec.files import STANDARD_STREAM, input_name
from ptbvec.recipes import usual_dim


def summary(result: Any, names: Sequence[str], options: dict[str, Any], seconds: float) -> str:
    meta, settings = result.meta, result.settings
    source = input_name(names[0]) + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")
    facts = [f"{meta['tokens']:,} tokens"]
    if meta.get("tokens_too_long"):
        facts.append(f"{meta['tokens_too_long']:,} left out as too long")
    if settings.get("phrases"):
        facts.append(f"{len(result.header.word_lists['phrases']):,} phrases")
    facts.append(f"{len(result):,} words kept, {meta['words_dropped']:,} dropped")
    if meta["words_dropped"]:
        capped = len(result) == settings["max_vocab"]
        facts[-1] += f" (--max-vocab {len(result)})" if capped else f" (--min-count {settings['min_count']})"
    if result.kind == "vectors":
        facts += [f"{meta['cells']:,} cells", *_about_vectors(result, options)]
    else:
        facts.append(f"{result.cells:,} cells")
    target = "standard output" if options["output"] == STANDARD_STREAM else options["output"]
    return f"{source} ({_how_read(meta)}): {', '.join(facts)}, {seconds:.1f} s -> {target}"


def _how_read(meta: dict[str, Any]) -> str:
    settings = meta["settings"]
    how = [f"{settings['input_format'] or 'several formats'}"]
    if settings["column"]:
        how.append(f"column {settings['column']!r}")
    if settings["tokenizer"]:
        how.append(f"tokenizer {settings['tokenizer']}")
    if unwrapped := meta.get("documents_unwrapped"):
        how.append(f"{unwrapped:,} hard-wrapped document{'s' * (unwrapped > 1)} unwrapped")
    return ", ".join([*how, f"recipe {meta['recipe']}"])


def _about_vectors(vectors: Any, options: dict[str, Any]) -> list[str]:
    facts = [f"dim {vectors.dim}"]
    if options["dim"] is None and vectors.dim < usual_dim(vectors.meta["recipe"], vectors.meta["tokens"]):
        facts[0] += " (lowered to suit the vocabulary and the rank)"
    if (weight := vectors.meta.get("spelling_weight")) is not None:
        facts.append(f"spelling used at {weight:.0%}" if weight else "spelling not used")
    if options["n_iter"] is not None:
        facts.append("not converged (--n-iter)")
    if zero := len(vectors) - len(vectors.answerable_rows()):
        facts.append(f"{zero:,} without a vector")
    return facts
