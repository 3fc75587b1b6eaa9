"""The checker's limits, as docs/limits.md states them. None counts seconds."""

# A file
MAX_BYTES = 400_000_000
MAX_WIDE_CHARACTERS = 40_000_000  # one character beyond ASCII makes Python widen all the others
MAX_VALUES = 12_000_000
MAX_DIGITS = 4000
MAX_CHARACTERS = 4000
MAX_FACTORS = 512

# A circuit
MAX_INPUTS = 2**128
MAX_WIDTH = 2**14
MAX_TABLE = 2**20
MAX_PLACES = 2**21
MAX_WITNESS_ENTRIES = 2**23
MAX_WEIGHT_CHARACTERS = 2**31
MAX_GRID_BITS = 2**20
MAX_TENSORS = 2**20
MAX_PARENTS = 19
MAX_LOGISTIC_ROWS = 2**19
MAX_ROUNDED_EXPONENT = 700

# Its evaluation
MAX_WORK = 80_000_000
WORK_FOR_EACH_WEIGHT = 24
WORK_FOR_EACH_STEP = 60
MAX_ENTRIES = 2**23
MAX_INDEX = 2**53  # Python hashes larger integers modulo 2^61 - 1, so they could be made to collide
MAX_LINES = 2**20
MAX_MINOR = 2048
MAX_MINOR_BITS = 2**23
MAX_SLICES = 11  # of a Koszul flattening

# Blocks
MAX_BLOCK_WORK = 400_000_000
WORK_FOR_EACH_VARIABLE = 500_000
MAX_WORK_FOR_VARIABLES = 2**33

# Another tree
MAX_RIVAL_VARIABLES = 2**20
MAX_EDGE_PLACES = 2**21
MAX_EDGE_LINES = 2**19
MAX_PREFIX_BITS = 2**13

# A tensor that is written out
MAX_WRITTEN_OUT = 2**20
MAX_DENOMINATOR_BITS = 2**16
MAX_WRITING_WORK = 120_000_000  # beyond MAX_WORK
MAX_RELATION_WORK = 1_000_000_000

# A representational layer
MAX_FEATURES = 64

# Tensors of balls
MAX_BALL_WORK = 400_000_000
MAX_BALLS = 2**21
MAX_BALL_BITS = 2**14
MAX_FLOATS = 2**23
MAX_PAIRED_TENSORS = 2**19  # planning their order takes memory before most of the work is paid

# Distributions
MAX_TABLE_VARIABLES = 64

# Singular values
MAX_SPECTRUM_WORK = 600_000_000  # beyond MAX_BALL_WORK
MAX_EDGE_ROWS = 2**24
MAX_KEPT = 2048
MAX_BASIS_BITS = 128

# Networks with activations
MAX_FEEDFORWARD_WEIGHTS = 1_000_000
MAX_PIECES_STEPS = 6_000_000
MAX_VALUE_BITS = 32_768
MAX_SHORT_BITS = 2048  # up to here, spans are computed in integers, at a lower price
MAX_COORDINATE = 250  # characters
MAX_APPROXIMATION_STEPS = 10_000_000
MAX_HALVINGS = 300
MAX_EXPRESSION = 500  # characters; the parser makes one call for each token, within Python's stack
MAX_EXPONENT_DIGITS = 3
