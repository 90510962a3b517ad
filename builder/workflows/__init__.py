"""One module for each goal of a user. A workflow orders the steps, writes the project's files and returns values."""
