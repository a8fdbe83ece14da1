"""The version of each stage's results.

Snakemake does not see edits to this library, and a hash of it would let a comment discard weeks of
simulation. So each rule has its stage's number among its params: raise it when the output changes.
tests/workflow/test_run.py pins each stage's output, and fails on a change without a new number.
"""

STAGE_VERSIONS = {
    "signal": 1,
    "foregrounds": 1,
    "observation": 2,
    "imaging": 2,
    "subtraction": 2,
    "own_data": 2,
    "export": 2,
    "cube": 1,
    "vae": 1,
    "fit": 4,
    "injection": 1,
    "comparison": 5,
    "ensemble": 1,
    "denoiser": 1,
    "inference": 3,
}
