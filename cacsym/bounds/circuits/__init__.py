"""The arguments that walk a circuit step by step, at a cost that follows its distinct parts."""
