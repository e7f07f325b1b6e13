"""The Python side of each workload."""
