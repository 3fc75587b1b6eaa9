"""Ranks within an error, from the singular values of a matricization M that is never written out.

1. `leaves`: group each side's variables into leaves, which reach the rest through few channels.
2. `frames`: give each leaf orthonormal vectors. A *line*, which is a row or a column, picks one
   vector of each leaf of its side. The matrix of all lines has the singular values of M.
3. `lines`, `compression`: keep all lines, or the heaviest. That matrix is the *compression*.
4. `basis`: round its right singular vectors, by which the checker encloses its singular values.
5. `evidence`: write the frames, the lines and the basis as a certificate holds them.

`within` takes the better of this bound and the purity's, and `choice` picks the partition.
"""
