"""The pages for dealing, recording, checking and teaching."""

from fastapi import APIRouter

from station.web.desk import jobs, starting

router = APIRouter()
router.include_router(starting.router)
router.include_router(jobs.router)
