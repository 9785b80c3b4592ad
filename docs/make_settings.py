"""Prints docs/settings.md: python docs/make_settings.py > docs/settings.md"""

import armsrace

KINDS = ("world", "genome", "selection", "scheduler", "fitness", "executor")

registry = armsrace.Registry()
print("# Every setting\n\nThis is what `armsrace describe NAME` says of each shipped component.")
print("The experiment's own keys are in [Experiments](experiments.md#keys).")
for kind in KINDS:
    for name, entry in sorted(registry.of_kind(kind).items()):
        if entry.provider.startswith("armsrace"):
            print(f"\n## {name}\n\n```text\n{armsrace.describe(name, registry=registry)}\n```")
