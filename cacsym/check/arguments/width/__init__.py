"""From a rank to the width that a shallower network needs."""
