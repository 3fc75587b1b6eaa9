"""Tools for those who work on cacsym. They are not installed with it."""
