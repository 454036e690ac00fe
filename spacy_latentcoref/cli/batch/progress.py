"""What a run has done, counted and shown on standard error."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from spacy_latentcoref.cli.batch.records import Outcome, Rejected
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.cli.messages import tell

_QUIET_SECONDS = 2
_MOST_BYTES_COUNTED = 2_000_000_000


class _Bar(tqdm):
    # Without its watching thread, the process can be forked safely.
    monitor_interval = 0


class Progress:
    """Documents that are printed to the terminal show their own progress, so they get no bar."""

    def __init__(self, sources: Sequence[InputFile], show: bool, printed: bool) -> None:
        self.resolved = self.rejected = 0
        self._show = show
        total = _count_documents(sources) if show and not printed else None
        self._bar = _bar(total, " documents", show and not printed and total != 1)
        self._long_text: _Bar | None = None

    def piece(self, parsed: int, total: int) -> None:
        if self._long_text is None:
            self._long_text = _bar(total, " characters", self._show, scale=True)
        self._long_text.update(parsed - self._long_text.n)
        if parsed == total:
            self._end_long_text()

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self._end_long_text()
        rejected = [outcome for outcome in outcomes if isinstance(outcome, Rejected)]
        for record in rejected:
            self._bar.clear()
            tell(f"Set aside: {record}")
        self.resolved += len(outcomes) - len(rejected)
        self.rejected += len(rejected)
        self._bar.update(len(outcomes))

    def advance(self, documents: int) -> None:
        self.resolved += documents
        self._bar.update(documents)

    def resume(self, resolved: int, rejected: int) -> None:
        self.resolved, self.rejected = resolved, rejected
        # Work done earlier does not count towards the rate.
        self._bar.n = self._bar.last_print_n = self._bar.initial = resolved + rejected
        tell(f"Resuming after {resolved + rejected:,} documents.")

    def close(self) -> None:
        self._end_long_text()
        self._bar.close()

    def _end_long_text(self) -> None:
        if self._long_text is not None:
            self._long_text.close()
            self._long_text = None


def _bar(total: int | None, unit: str, show: bool, scale: bool = False) -> _Bar:
    return _Bar(
        total=total,
        unit=unit,
        unit_scale=scale,
        delay=_QUIET_SECONDS,
        leave=False,
        disable=not show,
    )


def _count_documents(sources: Sequence[InputFile]) -> int | None:
    """About how many there are, where a quick look can tell."""
    paths = [Path(s.path) for s in sources if s.path and s.kind in ("jsonl", "lines")]
    total = sum(source.kind == "text" for source in sources)
    is_plain = all(path.is_file() and path.suffix != ".gz" for path in paths)
    if total + len(paths) < len(sources) or not is_plain:
        return None
    try:
        if sum(path.stat().st_size for path in paths) > _MOST_BYTES_COUNTED:
            return None
        for path in paths:
            with path.open("rb") as file:
                total += sum(1 for _ in file)
    except OSError:  # The reader will report it.
        return None
    return total
