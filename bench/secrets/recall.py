"""How many generated secrets are masked, by form and by alphabet.

python bench/secrets/recall.py [--count N] [--seed N] [--misses]
"""

import argparse
import random
from collections import Counter

from forms import SLOT, leaks, read_forms, secrets_for

from lodemap.parsers.registry import declaration_of, language_of
from lodemap.workspace.masking import mask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2200, help="secrets for each form")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="print some of what leaks")
    options = parser.parse_args()
    rng, forms = random.Random(options.seed), read_forms()
    tried, missed, rates = Counter[str](), Counter[str](), []
    for form in forms:
        language, leaked = language_of(form.file_name), []
        for alphabet, secret in secrets_for(form, options.count, rng):
            shown = mask(form.template.replace(SLOT, secret), declaration_of(language).literals)
            tried[alphabet] += 1
            if leaks(secret, form, shown):
                missed[alphabet] += 1
                leaked.append(shown)
        rates.append((1 - len(leaked) / options.count, form.template, leaked[:3] if options.misses else []))
    for alphabet, count in tried.items():
        print(f"{1 - missed[alphabet] / count:8.2%}  {alphabet}")
    print("The weakest forms:")
    for rate, template, examples in sorted(rates)[:15]:
        print(f"{rate:8.2%}  {template!r}", *map(repr, examples), sep="\n            ")
    passed = sum(rate >= 0.99 for rate, _, _ in rates)
    print(f"{1 - missed.total() / tried.total():.2%} masked; {passed} of {len(forms)} forms reach 99%")


if __name__ == "__main__":
    main()
