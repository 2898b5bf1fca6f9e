"""conda-forge's pinning, cut down to what bears on this recipe.

conda-smithy copies and hashes every variant for every output. The whole file has 460 keys, and those with several
values, such as libarrow and r_base, multiply the variants. A sweep checks that the whole file renders the same.
"""

import re

# What conda-smithy puts into every config, and what conda-forge zips with the recipe's own keys.
_KEPT = re.compile(
    r"zip_keys|pin_run_as_build|channel_\w+|docker_image|build_number_decrement|(MACOSX|macos)_\w+"
    r"|(c|cxx|fortran|cuda)_(compiler|stdlib)\w*|(is_)?python\w*"
)


def trimmed(pinning: str, recipe: str) -> str:
    """As text, since the comments hold selectors. `recipe` is all the text that may name a key."""
    named = set(re.findall(r"\w+", recipe)) | set(re.findall(r"\w+", recipe.replace("-", "_")))

    def bears(key: str) -> bool:
        return bool(_KEPT.fullmatch(key)) or key in named

    def group_or_nothing(group: re.Match[str]) -> str:
        return group[0] if all(map(bears, re.findall(r"^ {4}- (\w+)", group[0], re.MULTILINE))) else ""

    blocks = {block.partition(":")[0]: block for block in re.split(r"^(?=\w+:)", pinning, flags=re.MULTILINE)}
    blocks["zip_keys"] = re.sub(r"^  -.*\n( {4}.*\n)+", group_or_nothing, blocks["zip_keys"], flags=re.MULTILINE)
    return "".join(block for key, block in blocks.items() if bears(key))
