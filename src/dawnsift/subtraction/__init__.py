"""Finding the sources to subtract, in simulated and in real data alike."""
