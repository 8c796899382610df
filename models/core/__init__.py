"""Array, hashing and file utilities that depend on no other catspark package."""
