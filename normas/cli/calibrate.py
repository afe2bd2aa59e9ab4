"""`normas calibrate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiving, with_perceiver_options
from normas.storage.files import staged
from normas.storage.tables import aligned

if TYPE_CHECKING:
    from normas.experiments.calibrate import Assessment

_MISTAKES_SHOWN = 10


@with_perceiver_options("shortlist", "record")
def calibrate(
    context: typer.Context,
    rule_set: opt.NormsArgument,
    scenes: Annotated[Path, opt.Option(help="Scenes with their true facts.")],
    out: Annotated[
        Path | None, opt.Option(help="A new folder. Default: runs/calibration-N.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Measure a perceiver's errors, and fit a calibration for --calibration."""
    from normas.norms.rule_set import load
    from normas.perception.scene_files import read_scenes

    norms, listed, folder = (
        load(rule_set),
        read_scenes(scenes),
        context.with_resource(opt.output_folder(out, "calibration")),
    )
    with perceiving(context) as perceiver:
        from normas.experiments.calibrate import assess
        from normas.views.plots import reliability_figure

        result = assess(norms, listed, perceiver)
    figures = {
        "failed_answers": perceiver.usage.unanswered,
        "model": perceiver.name,
        "rule_hash": norms.hash,
        "scenes": len(listed),
        **result.to_dict(),
    }
    curves = {"as the model gives it": result.raw, "calibrated on other scenes": result.held_out}
    with staged(folder) as draft:
        draft.mkdir()
        stored = {"format": "normas.assessment", "version": 1, **figures}
        (draft / "assessment.json").write_text(json.dumps(stored, indent=1), encoding="utf-8")
        drawn = {label: curve for label, curve in curves.items() if curve}
        reliability_figure(result.truths, drawn).savefig(draft / "reliability.png", dpi=150)
        if result.calibration:
            (draft / "calibration.json").write_text(
                result.calibration.model_dump_json(indent=1), encoding="utf-8"
            )
    if as_json:
        opt.print_json(figures)
    else:
        print(_described(result))
    opt.say(f"Written to {folder}: {', '.join(sorted(path.name for path in folder.iterdir()))}")
    if result.calibrated and len(result.calibrated.mistakes) > len(result.verdicts.mistakes):
        opt.say("The calibration makes more wrong verdicts than it mends. Do without it.")
    if not result.calibration:
        opt.say(
            "No calibration was fitted: that needs probabilities for both true and false claims."
        )
        if perceiver.way_of_asking == "scene":
            opt.say("A chat model gives those under --ask each.")


def _described(result: "Assessment") -> str:
    lines = []
    for header, table in (
        (("Sentence", "misses", "false alarms", "abstentions"), result.sentences),
        (("Norm", "misses", "false accusations", "undetermined"), result.verdicts.norms),
    ):
        rows = [
            header,
            *((name, *map(str, vars(errors).values())) for name, errors in table.items()),
        ]
        lines += [aligned(rows), ""]
    verdicts, calibrated = result.verdicts, result.calibrated
    for mistake in verdicts.mistakes[:_MISTAKES_SHOWN]:
        kinds = [kind for kind in ("missed", "accused", "undetermined") if mistake[kind]]
        faults = "; ".join(f"{kind}: {', '.join(mistake[kind])}" for kind in kinds)
        lines.append(f"Scene {mistake['scene']}, {mistake['agent']}: {faults}")
    if (others := len(verdicts.mistakes) - _MISTAKES_SHOWN) > 0:
        lines.append(f"{others:,} more mistakes are in assessment.json.")
    lines += [""] * bool(verdicts.mistakes)
    lines.append(f"Agents judged rightly: {verdicts.accuracy}")
    lines.append(f"Innocent agents falsely accused: {verdicts.false_accusations}")
    if calibrated:
        lines.append(
            f"Calibrated on other scenes: {calibrated.accuracy} judged rightly, "
            f"{calibrated.false_accusations} falsely accused"
        )
        before, after = result.brier(result.raw), result.brier(result.held_out)
        lines.append(
            f"Brier score: {before:.4f} as given, {after:.4f} calibrated (cross-validated by scene)"
        )
    return "\n".join([*lines, "Brackets hold 95% Wilson intervals."])
