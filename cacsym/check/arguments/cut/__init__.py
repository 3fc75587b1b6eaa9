"""The rule `cut`: a rank from above, by a cut between the rows and the columns."""
