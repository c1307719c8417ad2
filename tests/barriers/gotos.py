"""Writes cases whose blocks jump anywhere, so that most of their loops are irreducible.

In one case of three the jumps are the same for the whole group, and some blocks hold barriers.
Usage: gotos.py FOLDER COUNT
"""
import random
import sys
from pathlib import Path
from typing import NamedTuple

GROUP, GROUPS, STEPS = 20, 2, 12
MASK = 0xffffff


class Block(NamedTuple):
    """Sets `changed` from `added`, perhaps exchanges z, and picks a target by some of its bits."""
    changed: str
    added: str
    factor: int
    exchanges: bool
    shift: int
    targets: list[int]


def jump(targets: list[int], key: str) -> str:
    if len(targets) == 2:
        return f"if ({key} % 2) goto b{targets[1]}; goto b{targets[0]};"
    cases = "".join(f"case {i}: goto b{target}; " for i, target in enumerate(targets[:-1]))
    return f"switch ({key} % {len(targets)}) {{ {cases}default: goto b{targets[-1]}; }}"


def source(entries: list[int], blocks: list[Block], is_uniform: bool) -> str:
    lines = ["kernel void test(global uint *out) {",
             f"  local uint t[{GROUP}];",
             "  uint me = get_local_id(0), y = 7, z = me, steps = 0;",
             f"  uint x = get_group_id(0){'' if is_uniform else ' + me'};",
             "  " + jump(entries, "x")]
    for index, b in enumerate(blocks):
        lines += [f"b{index}:", f"  {b.changed} = {b.changed} * {b.factor} + {b.added} + 1;",
                  f"  z = z * 3 + {b.changed};"]
        if b.exchanges:
            lines += ["  t[me] = z; barrier(CLK_LOCAL_MEM_FENCE);",
                      f"  z += t[(me + 1) % {GROUP}]; barrier(CLK_LOCAL_MEM_FENCE);"]
        lines += [f"  if (++steps == {STEPS}) goto end;",
                  "  " + jump(b.targets, f"({b.changed} >> {b.shift})")]
    return "\n".join(lines + ["end:", f"  out[get_global_id(0)] = (x + 3 * y + z) & {MASK};", "}"])


def run(entries: list[int], blocks: list[Block], x: int, z: list[int]) -> list[int]:
    """The results of work-items that start with the same x, and so take the same path."""
    values, at = {"x": x, "y": 7}, entries[x % len(entries)]
    for _ in range(STEPS):
        b = blocks[at]
        value = values[b.changed] = (values[b.changed] * b.factor + values[b.added] + 1) % 2**32
        z = [own * 3 + value for own in z]
        if b.exchanges:
            z = [own + other for own, other in zip(z, z[1:] + z[:1])]
        at = b.targets[(value >> b.shift) % len(b.targets)]
    return [(values["x"] + 3 * values["y"] + own) & MASK for own in z]


def case(seed: int) -> str:
    dice, is_uniform = random.Random(seed), seed % 3 == 0
    labels = range(dice.randint(2, 8))
    blocks = [Block(dice.choice("xy"), dice.choice("xy"), dice.choice([3, 5, 7]),
                    is_uniform and dice.random() < 0.5, dice.randrange(6),
                    dice.choices(labels, k=dice.choice([1, 2, 2, 2, 3, 4]))) for _ in labels]
    entries = dice.choices(labels, k=3)
    teams = [list(range(GROUP))] if is_uniform else [[me] for me in range(GROUP)]
    expected = [value for group in range(GROUPS) for team in teams
                for value in run(entries, blocks, group + team[0], team)]
    return (f"// weir-barriers 1\n// rule: A goto may enter a loop anywhere.\n"
            f"// global: {GROUP * GROUPS}\n// local: {GROUP}\n// buffer: uint[{GROUP * GROUPS}]\n"
            f"// expect: {' '.join(map(str, expected))}\n\n{source(entries, blocks, is_uniform)}\n")


if __name__ == "__main__":
    for number in range(int(sys.argv[2])):
        (Path(sys.argv[1]) / f"gotos-{number}.cl").write_text(case(number))
