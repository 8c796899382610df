"""Character n-grams, hashes and topic models for the string and text encoders."""
