"""Which of a results file's runs a study can keep."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from clew.errors import InputError, warn
from clew.problems.users import UserClass
from clew.problems.variants import Variant
from clew.study.fingerprints import has_settings, is_declared_alike
from clew.study.groups import traits_of
from clew.study.plan import Job, Study, built_in_variants
from clew.study.records import FAILED, Record
from clew.study.verdict import listed


def under_earlier_names(jobs: list[Job], earlier: list[Record], study: Study) -> list[Job]:
    """Release 0.1.0 had shorter names for some instances. In its files they keep those, so none is run twice."""
    hashes = {job.labels["instance"]: job.labels["instance_hash"] for job in jobs}
    known = {run["instance"]: run.get("instance_hash") for run in earlier if run["status"] != FAILED}
    renamed: dict[str, str] = {}
    for name, own in hashes.items():
        old = study.referee.released_name(name)
        if name not in known and known.get(old) == own != hashes.get(old) and old not in renamed.values():
            renamed[name] = old
    for old in hashes.keys() & renamed.values():  # another instance has come, whose name that is now
        renamed[old] = f"{old}_{hashes[old][:6]}"
    return [
        replace(job, labels=job.labels | {"instance": renamed[name]})
        if (name := job.labels["instance"]) in renamed
        else job
        for job in jobs
    ]


def check_same_study(earlier: list[Record], jobs: list[Job], study: Study) -> None:
    """Variants, instances and seeds may be added. What would change an earlier run's meaning may not."""
    first, built_in = jobs[0].labels, built_in_variants(study.kind)
    variants = {variant.name: variant for variant in study.variants}
    labels = {job.labels["variant"]: job.labels for job in jobs}
    hashes = {job.labels["instance"]: job.labels["instance_hash"] for job in jobs}
    # A generated instance's name changes with its arguments. An edit shows as one that has gone, and one like it.
    newcomers = set(map(study.referee.released_name, hashes.keys() - {run["instance"] for run in earlier}))
    for record in earlier:
        changes = [f"another {key}" for key in ("problem", "goal", "budget") if record[key] != first[key]]
        name, instance, counts = record["variant"], record["instance"], record["status"] != FAILED
        is_kept = counts and name in variants and record.get("code") == labels[name].get("code")
        if is_kept and not is_of_variant(record, variants[name], built_in):
            changes.append(f"other settings for {name}")
        if instance in hashes:
            is_edited = hashes[instance] != record.get("instance_hash")
        else:
            is_edited = study.referee.released_name(instance) in newcomers
        if counts and is_edited:
            is_own = isinstance(study.kind, UserClass)  # whose file is part of every instance's hash
            changes.append(
                f"an earlier version of {study.kind.name}" if is_own else f"another instance named {instance}"
            )
        if changes:
            raise InputError(f"its runs were made with {changes[0]}; write to another file, or delete this one")


def is_of_variant(record: Record, variant: Variant, built_in: Mapping[str, Variant]) -> bool:
    return has_settings(variant, record) or is_declared_alike(variant, record, built_in)


def warn_of_pooling(kept: Iterable[Record], left: list[Job], study: Study, results: str) -> None:
    """Where clew has improved a built-in variant, its new runs and its old ones are not quite of one thing."""
    to_run = {job.labels["variant"] for job in left}
    variants = {variant.name: variant for variant in study.variants if variant.name in to_run}
    changed = {
        name: None
        for record in kept
        if (name := record["variant"]) in variants
        and record["status"] != FAILED
        and not has_settings(variants[name], record)
    }
    if changed:
        warn(
            f"{results}: clew's settings for {listed(list(changed))} have changed since the runs in this file, and "
            "reports will pool the new runs with those. To keep them apart, write to another file"
        )


def is_to_be_run_again(record: Record, labels: Record, retry_failed: bool) -> bool:
    """Any run is, after an edit to its variant's code. A failed one is also once its settings or instance change."""
    mended = any(record.get(key) != labels.get(key) for key in ("settings", "search", "instance_hash"))
    return record.get("code") != labels.get("code") or (record["status"] == FAILED and (retry_failed or mended))


def regrouped(record: Record, labels: Record) -> Record | None:
    """The record with the study's present groups, if it has others. That needs no new run."""
    if (traits_of(record), record.get("group_by")) == (labels.get("traits", {}), labels.get("group_by")):
        return None
    kept = {key: value for key, value in record.items() if key not in ("traits", "group_by")}
    return kept | {key: labels[key] for key in ("traits", "group_by") if key in labels}
