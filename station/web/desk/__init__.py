"""The pages for dealing, recording, checking and teaching."""

from fastapi import APIRouter

from station.web.desk import jobs, start_forms

router = APIRouter()
router.include_router(start_forms.router)
router.include_router(jobs.router)
