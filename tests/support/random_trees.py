"""Seeded random circuits, with random notes on their steps."""

import random

from tests.support.builder import column, conv, pool, row, sides

SELECTIONS = [{"rows": [0]}, {"columns": [1, 0]}, {"rows": [2, 0], "columns": [0, 1]}]
LOSSLESS = [{"close": [m, n]} for m in (1, 2) for n in (1, 3)] + [{"basis": True}] * 2


class Trees(random.Random):
    """Trees of any shape with both sides. The weights are small, so that ranks often drop."""

    weights = (-1, 0, 1, 1, 2, 3)
    on_inputs = on_leaves = on_convolutions = on_pools = ()
    noted = 0.25  #: the share of steps with a note
    stacked = 1  #: how readily a convolution reads another

    def note(self, notes):
        return self.choice(notes) if notes and self.random() < self.noted else {}

    def tree(self, inputs, width, chance=0.8):
        if self.random() < chance:
            below = self.choice([1, 2, 2, 2, 3, 3])
            matrix = [self.choices(self.weights, k=below) for _ in range(width)]
            child = self.tree(inputs, below, 0.15 * self.stacked)
            cut = self.choice(["row", "column"])
            notes = (inputs == 1 and self.on_leaves) or self.on_convolutions
            return conv(matrix, child, cut, **self.note(notes))
        if inputs == 1:
            return self.choice([row, column])(width, **self.note(self.on_inputs))
        left = self.randint(1, inputs - 1)
        first = self.tree(left, width)
        again = 2 * left == inputs and self.random() < 0.3
        second = first if again else self.tree(inputs - left, width)
        return pool(first, second, **self.note(self.on_pools))

    def cases(self, count, **options):
        """Each with the options that complete its problem."""
        while count:
            tree = self.tree(self.randint(2, 4), 2)
            if len(set(sides(tree))) == 2:
                count -= 1
                yield tree, {"given": True, "y": self.randrange(2), **options}
