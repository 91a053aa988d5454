"""Logo classes and their galleries, in and out of folders and spreadsheets."""
