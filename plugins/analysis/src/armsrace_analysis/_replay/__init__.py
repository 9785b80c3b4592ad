"""One game as a picture or a video."""
