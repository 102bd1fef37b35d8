"""The former home of `verification`, for the traveller page."""

from station.workflows.review.findings import verification

__all__ = ["verification"]
