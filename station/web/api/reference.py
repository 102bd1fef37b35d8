"""The API's description: as OpenAPI, and as a page that is drawn from it and needs no internet."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse

from station.web.replies import page

router = APIRouter(include_in_schema=False)


def _description(app: FastAPI) -> dict[str, Any]:
    described = app.openapi()
    bearer = {"type": "http", "scheme": "bearer", "description": "Needed only under --lan."}
    return described | {
        "info": {"title": "Bridge station", "version": "1"},
        "components": described["components"] | {"securitySchemes": {"director": bearer}},
        "security": [{"director": []}, {}],
    }


@router.get("/openapi.json")
def openapi(request: Request) -> Response:
    return JSONResponse(_description(request.app))


@router.get("/docs")
def reference_page(request: Request) -> Response:
    described = _description(request.app)
    topics: dict[str, list[tuple[str, str, Any]]] = {}
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            topics.setdefault(operation["tags"][0], []).append((method.upper(), path, operation))
    return page(request, "api.html", topics=topics, shapes=described["components"]["schemas"])
