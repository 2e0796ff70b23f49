"""Tags archives: sources are read as records, grouped in chunks, tagged and written as parts."""
