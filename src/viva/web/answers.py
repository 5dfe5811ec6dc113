"""How the viewer's routes answer."""

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from viva.workspace.errors import BadInput, VivaError


def as_json(record: BaseModel) -> Response:
    return Response(record.model_dump_json(), media_type="application/json")


def as_error(_: Request, error: Exception) -> Response:
    assert isinstance(error, VivaError)
    status = 404 if isinstance(error, BadInput) else 422
    return JSONResponse({"error": {"message": error.message, "hint": error.hint}}, status)
