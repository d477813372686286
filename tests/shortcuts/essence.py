"""What a study answers, without what tells how or when it got there."""

CIRCUMSTANTIAL = {"nanoseconds", "time", "times", "timing", "builds", "compilations", "seconds"}


def _essence(value):
    if isinstance(value, dict):
        return {key: _essence(part) for key, part in value.items() if key not in CIRCUMSTANTIAL}
    return [_essence(part) for part in value] if isinstance(value, list) else value


def answers(results):
    parts = ("cases", "findings", "static_findings", "diffs", "probes")
    statuses = {variant["id"]: variant["status"] for variant in results["variants"]}
    return {"statuses": statuses, **{part: _essence(results.get(part)) for part in parts}}


def bits(results):
    return [result["id"] for case in results["cases"] for result in case["results"]]
