"""From a config to the runs that it asks for. All of this is done before any job starts."""
