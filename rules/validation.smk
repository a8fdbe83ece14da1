# Injections, null realisations and coverage.
