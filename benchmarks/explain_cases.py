"""Runs `fpmatrix explain` on labelled cases, checks each answer, and reports time and builds."""

import argparse
import re
import statistics
from pathlib import Path

from explain_check import CORPUS, cases_under, claim_faults, explain, label_faults, reason_to_skip


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("--cases", type=Path, default=CORPUS, help="a folder of cases")
    parser.add_argument("--only", nargs="+", default=[""], help="patterns for the names of cases")
    options = parser.parse_args()
    answers, failed = [], 0
    for case in cases_under(options.cases):
        if not any(re.match(pattern, case.name) for pattern in options.only):
            continue
        if reason := reason_to_skip(case):
            print(f"skipped {case.name:42}{reason}")
            continue
        answer = explain(options.fpmatrix.resolve(), case.subject)
        faults = label_faults(case, answer) + claim_faults(case.subject, answer)
        answers.append(answer)
        failed += bool(faults)
        cost = f"{answer.seconds:5.1f} s {answer.cpu_seconds:5.1f} CPU-s"
        row = f"{case.name:42}{cost} {answer.document['builds']:4} builds"
        print("failed " if faults else "passed ", row, "; ".join(faults), flush=True)
    print(f"{len(answers) - failed} passed, {failed} failed")
    for unit, values in {
        "seconds": [answer.seconds for answer in answers],
        "CPU-seconds": [answer.cpu_seconds for answer in answers],
        "builds": [answer.document["builds"] for answer in answers],
    }.items():
        print(f"{unit}: median {statistics.median(values):.1f}, most {max(values):.1f}")
    return 1 if failed else 0


if __name__ == "__main__":
    raise SystemExit(main())
