"""Chains of calls: from one target to another, or the main ones from a target."""
