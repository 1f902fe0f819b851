"""The `svd` stage: factor, refine, then add spelling. Under the `book` recipe only the first happens."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ptbvec.errors import SolverError
from ptbvec.execution.executor import Executor
from ptbvec.factoring import refining, subwords
from ptbvec.factoring.operator import Operator
from ptbvec.factoring.slabs import Slabs
from ptbvec.factoring.solvers import TOLERANCE, Factors, choose_solver, require_memory, solve
from ptbvec.ngrams import Spelling
from ptbvec.options import SVD, Settings
from ptbvec.recipes import BY_SIZE, core_for, dim_for, has_frequency_axis, refine_for, settle
from ptbvec.results.header import Header
from ptbvec.results.matrix import Matrix
from ptbvec.results.vectors import Vectors

_SHORT = 0.01
_UNREACHED = 0.2
_COPIES_FOR_SUBWORDS = 5  # the vectors before and after, the n-gram table, and the fit's working space


def factor(
    ppmi: Matrix, given: Settings, executor: Executor, start: np.ndarray | None = None, tolerance: float = TOLERANCE
) -> Vectors:
    """`start` is the vectors of a similar matrix with the same rows, for Lanczos to begin from.

    A resample gives the `spelling_weight` of its whole corpus, since half the text would measure less.
    """
    recipe = given.get("recipe", ppmi.meta["recipe"])
    settings = settle(SVD, recipe, given)
    dim, core_size = _sizes(ppmi.header, ppmi.cells, recipe, settings, executor)
    counts = ppmi.counts
    assert counts is not None
    core = np.sort(np.argsort(-counts, kind="stable")[:core_size])
    whole = Operator(ppmi, executor)
    factored = whole if core_size == len(ppmi) else whole.restricted(core)
    if not factored.cells:
        raise SolverError(
            "no pair of words has a positive PMI, so there is nothing to factor; "
            "see whether the tokens are what you expect, and the --boundary, with ptbvec tokenize"
        )
    solver = choose_solver(recipe, settings, factored.size, factored.cells, dim)
    require_memory(solver, factored.size, factored.cells, dim, executor.budget)
    with threadpool_limits(1):
        factors = solve(factored, solver, dim, settings, None if start is None else start[core], tolerance)
        dim = len(factors.values)
        if settings["dim"] != BY_SIZE and settings["dim"] > dim:
            raise SolverError(f"--dim {settings['dim']} is above the matrix's rank; the largest that works is {dim}")
        factors.vectors[_unreached(factors, factored)] = 0
        vectors = np.zeros((len(ppmi), dim), np.float32)
        vectors[core] = factors.vectors * (factors.values ** settings["power"]).astype(np.float32)
        values = factors.values.astype(np.float32)
        facts = {"squared_frobenius_norm": factored.squared_norm, "cells": ppmi.cells}
        del factors, factored
        if settings["refine"] == BY_SIZE:
            settings["refine"] = refine_for(dim)
        settings |= {"dim": dim, "solver": solver, "core": core_size}
        if "spelling_weight" in given:
            facts["spelling_weight"] = given["spelling_weight"]
        vectors, spelling = _improved(vectors, whole, ppmi.header, settings, facts)
    header = ppmi.header.after("vectors", recipe, settings, **facts)
    return Vectors(header, vectors, values, (lambda: spelling) if spelling else None)


def require_memory_ahead(header: Header, given: Settings, executor: Executor) -> None:
    """Lets `build` refuse before it counts. It assumes a large matrix, as only that would be refused."""
    recipe = header.meta["recipe"]
    _sizes(header, len(header.vocabulary) ** 2, recipe, settle(SVD, recipe, given), executor)


def _sizes(header: Header, cells: int, recipe: str, settings: Settings, executor: Executor) -> tuple[int, int]:
    """The dimension, and how many words are factored; refused if they can't fit in memory."""
    words = len(header.vocabulary)
    dim = dim_for(recipe, words, header.meta["tokens"]) if settings["dim"] == BY_SIZE else settings["dim"]
    core = min(core_for(words, cells, dim) if settings["core"] == BY_SIZE else settings["core"] or words, words)
    dim = min(dim, core)
    require_memory("lanczos" if settings["solver"] == "auto" else settings["solver"], core, 0, dim, executor.budget)
    executor.budget.require(
        4 * words * dim * (2 if settings["subwords"] == "off" else _COPIES_FOR_SUBWORDS),
        f"vectors for {words:,} words in {dim} dimensions",
        "lower --dim, or keep fewer words with --min-count or --max-vocab",
    )
    return dim, core


def _improved(
    vectors: np.ndarray, whole: Operator, header: Header, settings: Settings, facts: dict[str, Any]
) -> tuple[np.ndarray, Spelling | None]:
    counts, slabs = header.vocabulary.counts, Slabs(len(vectors), whole.executor)
    assert counts is not None
    passes = settings["refine"] + (settings["core"] < len(vectors))
    if passes:
        refining.make_unit(vectors)
    for done in range(passes):
        refining.refine(vectors, whole, counts, settings["power"], slabs)
        whole.executor.report("refining", done + 1, passes)
    mixed = table = None
    if settings["subwords"] != "off" and vectors.any():
        units = vectors if passes else refining.make_unit(vectors.copy())
        stems, endings = subwords.Ngrams.shared(header.vocabulary)
        if "spelling_weight" not in facts:
            measured = round(subwords.predictability(stems, units), 3)
            trust = 1.0 if settings["subwords"] == "on" else round(subwords.trust_for(measured), 3)
            facts |= {"spelling_predictability": measured, "spelling_weight": trust}
        if trust := facts["spelling_weight"]:
            mixed, table = subwords.mix_in_spelling(units, stems, endings, counts, trust, whole.executor)
    if has_frequency_axis(settings):
        for each in [vectors] if mixed is None else [vectors, mixed]:
            refining.finish(each, counts, slabs)
        if table:
            table.vectors[:, -1] = 0  # spelling says nothing of how well attested a word is
    return (vectors, None) if mixed is None or table is None else (mixed, Spelling(table, vectors))


def _unreached(factors: Factors, operator: Operator) -> np.ndarray:
    """The words that the kept dimensions miss. What little they have there is noise, and has no neighbours.

    A rare word's vector is short too, but then so is its row, and the vector holds a fair share of it.
    """
    words, dim = factors.vectors.shape
    chance = dim / words  # the mean squared length of a row of U, and the share of a row that any subspace holds
    is_short = np.vecdot(factors.vectors, factors.vectors) < _SHORT * chance
    held = np.square(factors.vectors[is_short] * factors.values).sum(axis=1)
    is_short[is_short] = held < _UNREACHED * chance * operator.squared_row_norms[is_short]
    return is_short | (operator.squared_row_norms == 0)
