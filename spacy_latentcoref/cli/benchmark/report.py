"""The benchmark's figures as text."""

from collections.abc import Iterator

from spacy_latentcoref.cli.benchmark.tools import Figures


def describe(part: str, figures: Figures) -> str:
    title, lines = _PARTS[part]
    return "\n".join([title, *(f"  {line}" for line in lines(figures)), ""])


def _row(label: str, value: str) -> str:
    return f"{label:<40} {value}"


def _setup(figures: Figures) -> Iterator[str]:
    return (_row(key.replace("_", " "), str(value)) for key, value in figures.items())


def _startup(figures: Figures) -> Iterator[str]:
    runs = {"fresh": figures["fresh"], "warmed": figures, "read-only": figures["read_only"]}
    for name, run in runs.items():
        yield f"a {name} install"
        yield from (f"  {line}" for line in _first_result(run))


def _first_result(figures: Figures) -> Iterator[str]:
    for label, key in [("pipeline alone", "pipeline"), ("added by the resolver", "added")]:
        yield _row(
            label,
            f"{figures[f'{key}_seconds']:.2f} s ({figures[f'{key}_cpu_seconds']:.2f} s of CPU), "
            f"{figures[f'{key}_megabytes']:.0f} MB",
        )
    ratio = 1 + figures["added_cpu_seconds"] / figures["pipeline_cpu_seconds"]
    yield _row("together", f"{ratio:.2f} times the pipeline's CPU time")
    yield _row(
        "loops",
        f"{figures['loops_loaded']} from the cache, {figures['loops_compiled']} compiled, "
        f"{figures['plain_cpu_seconds']:.2f} s as plain Python",
    )


def _unused(figures: Figures) -> Iterator[str]:
    yield _row(
        "importing the entry points",
        f"{figures['cpu_seconds'] * 1000:.1f} ms of CPU, "
        f"{figures['share_of_first_result']:.2%} of the time to a first result",
    )
    yield _row("other packages imported", ", ".join(figures["other_packages_imported"]) or "none")


def _timing(figures: Figures, stages: bool = True) -> Iterator[str]:
    pipeline = figures["pipeline_cpu_seconds"]
    low, high = figures.get("ratio_range", (0, 0))
    yield _row("pipeline", f"{pipeline:8.3f} s  {figures['tokens']:,} tokens")
    yield _row(
        "resolver",
        f"{figures['resolver_cpu_seconds']:8.3f} s  {figures['ratio']:6.1%} of the pipeline"
        + (f" (runs: {low:.1%} to {high:.1%})" if low < high else "")
        + f", {figures['resolver_tokens_per_second']:,.0f} tokens a second",
    )
    for stage, seconds in figures["stage_cpu_seconds"].items() if stages else ():
        yield _row(f"  {stage}", f"{seconds:8.3f} s  {seconds / pipeline:6.1%}")
    yield _row("pipeline and resolver", f"{figures['words_per_second']:,.0f} words a second")
    yield _row("peak memory of the process", f"{figures['peak_megabytes']:.0f} MB")


def _texts(figures: Figures) -> Iterator[str]:
    yield f"{figures['documents']:,} documents, one at a time"
    yield from (f"  {line}" for line in _timing(figures["one_at_a_time"]))
    yield "batched"
    yield from (f"  {line}" for line in _timing(figures["batched"], stages=False))


def _book(figures: Figures) -> Iterator[str]:
    yield from _timing(figures)
    alone = figures["component_alone"]
    yield _row("memory added by the component", f"{alone['added_megabytes']:.0f} MB")
    yield _row("ten times the text", f"{alone['times_for_ten_times_the_text']:.1f} times the time")
    yield _row("every character kept", "yes" if figures["text_is_whole"] else "NO")
    if characters := figures.get("characters"):
        for name, found in characters["names"].items():
            yield _row(
                name,
                f"{found['share_in_largest_cluster']:.1%} of {found['occurrences']:,} in one "
                f"cluster, {found['in_another_characters_cluster']:,} in another character's",
            )
        yield _row("merged", "; ".join(map(" and ".join, characters["merged"])) or "none")


def _threads(figures: Figures) -> Iterator[str]:
    low, high = figures["ratio_range"]
    yield _row("one thread", f"{figures['one_thread_seconds']:.1f} s")
    yield _row("two threads", f"{figures['two_threads_seconds']:.1f} s")
    yield _row("two over one", f"{figures['ratio']:.2f} (runs: {low:.2f} to {high:.2f})")
    yield _row("same output", "yes" if figures["same_output"] else "NO")


def _processes(figures: Figures) -> Iterator[str]:
    yield _row("documents", f"{figures['documents']:,}")
    yield _row("one process", f"{figures['one_process_seconds']:.1f} s")
    yield _row("two processes", f"{figures['two_processes_seconds']:.1f} s")
    yield _row("speed-up", f"{figures['speed_up']:.2f}")
    yield _row("same output", "yes" if figures["same_output"] else "NO")


def _early_and_late(figures: Figures, unit: str = "turn") -> Iterator[str]:
    for place, name in zip(figures["places"], ("early", "late"), strict=True):
        yield _row(f"{unit} {place:,}", f"{figures[f'{name}_cpu_seconds'] * 1000:.1f} ms")
    yield _row("late over early", f"{figures['ratio']:.2f}")


def _index(figures: Figures) -> Iterator[str]:
    yield from _early_and_late(figures, "document")
    yield _row("resolving it", f"{figures['resolving_cpu_seconds'] * 1000:.1f} ms")
    yield _row("late over resolving", f"{figures['share_of_resolving']:.1%}")
    yield _row("the file", f"{figures['file_megabytes']:.1f} MB")


_PARTS = {
    "setup": ("Setup", _setup),
    "startup": ("To the first result", _startup),
    "compiling": ("A long first text, on a fresh install", _first_result),
    "unused": ("A pipeline that does not use the plugin", _unused),
    "corpus": ("Corpus, CPU time", _texts),
    "short": ("20-token texts, CPU time", _texts),
    "book": ("Book, CPU time", _book),
    "threads": ("The resolver on the book, wall clock", _threads),
    "processes": ("`latentcoref resolve`, wall clock", _processes),
    "chat": ("A turn of a chat, CPU time", _early_and_late),
    "index": ("Adding a document to an entity index, CPU time", _index),
}
