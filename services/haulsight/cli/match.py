"""`haulsight match`."""

from pathlib import Path

from haulsight.cli.batch import CatalogOption, JsonOption, Paths, files_in, start_analysis
from haulsight.cli.terminal import print_table, source_name
from haulsight.media.images import read_image
from haulsight.results import Match, MatchResult
from haulsight.vision.ranking import rank_classes


def match(paths: Paths, catalog: CatalogOption = None, as_json: JsonOption = False) -> None:
    """Rank the catalog's classes for each ready-cut logo picture."""
    files = files_in(paths, with_clips=False)
    batch, runner, index = start_analysis(catalog)

    def match_file(path: Path) -> MatchResult:
        ranked = rank_classes(runner, index, read_image(path))
        matches = [Match(name=name, score=score) for name, score in ranked.items()]
        return MatchResult(source=source_name(path), matches=matches)

    rows = []
    for result in batch.each(match_file, files):
        if as_json:
            print(result.model_dump_json(ensure_ascii=True), flush=True)
        elif isinstance(result, MatchResult):
            rows += [
                (result.source, rank, each.name, f"{each.score:.2f}")
                for rank, each in enumerate(result.matches, 1)
            ]
    if rows:
        print_table(("File", "Rank", "Class", "Score"), rows)
    batch.finish()
