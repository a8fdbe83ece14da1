"""What everything else builds on: data types with their axes and units, and the cosmology."""
