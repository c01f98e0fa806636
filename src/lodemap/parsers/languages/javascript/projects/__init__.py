"""What a JavaScript project's manifests and build settings say about its modules."""
