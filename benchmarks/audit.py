"""The audit of the default model on TOCFL B1 by first language, as in docs/measurements.md."""

import json
import subprocess
import sys

from common import CLSI, SHARED, WORK, lm


def fitted():
    """The model is kept in build/benchmarks: delete it to fit again."""
    model, table = WORK / "tocfl-b1.model", SHARED / "data" / "essays" / "tocfl-b1.csv"
    if not model.exists():
        fit = [*CLSI, "fit", "--spread", "human", table, "--lm", lm(), "-o", model]
        subprocess.run(fit, check=True, stdout=sys.stderr)
    return model


def main():
    model = fitted()
    evaluate = [*CLSI, "evaluate", "-m", model, "--group-column", "first_language", "--format", "json"]
    audit = json.loads(subprocess.check_output([*evaluate, "--report", WORK / "tocfl-b1.html"]))

    print("| First language | Essays | DSM (95% interval) | Result | Expected | Added | Most by | Remains |")
    print("|---|---|---|---|---|---|---|---|")
    groups = audit["group_columns"]["first_language"]["groups"]
    for check in audit["checks"]:
        if check["group"] and check["interval"]:
            group, interval = groups[check["group"]], check["interval"]
            dsm = f"{check['value']:+z.2f} ({interval['low']:+z.2f} to {interval['high']:+z.2f})"
            status = check["status"].replace("too_few", "too few to tell")
            gap = group["gap"]
            aspect, most = max(gap["aspects"].items(), key=lambda item: item[1] * gap["added"])
            print(
                f"| {check['group']} | {group['n']} | {dsm} | {status} | {gap['expected']:+z.2f} | "
                f"{gap['added']:+z.2f} | {aspect}, {most:+z.2f} | {gap['if_machine_prevails']:+z.2f} |"
            )
    print(f"\n- QWK is {audit['qwk']:.2f} pooled, and {audit['qwk_within_prompts']:.2f} within prompts.")

    small = [group["n"] for group in groups.values() if group["too_small"]]
    given, length = audit["conditional_score_difference"], audit["length_bias"]
    print(f"- {len(small)} more groups, with {sum(small)} essays, are too small to judge.")
    print(
        f"- Given the human score, first language explains {given['adjusted_r2']:.1%} of the error's "
        f"variance (p = {given['p']:.1g})."
    )
    print(
        f"- Spearman's correlation with length is {length['machine']:.2f} for the machine and "
        f"{length['human']:.2f} for the teachers."
    )


if __name__ == "__main__":
    main()
