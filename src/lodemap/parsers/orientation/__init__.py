"""What a repository says of itself in its manifests, task files, CI and README."""
