"""The course folder, its gradebook and its records."""
