"""Workloads."""

from harness import Workload

WORKLOADS: list[Workload] = []
