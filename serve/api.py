"""The routes."""

import json

from fastapi import FastAPI, HTTPException, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from ray import serve
from ray.serve.handle import DeploymentHandle
from starlette.exceptions import HTTPException as RoutingError

from corpora.errors import Pa3Error
from models.card import Card
from models.checking import validate
from models.messages import Personality, PersonalityRequest, RespondRequest, Task, check
from serve import replica_port

MAX_BODY_BYTES = 4 * 2**20


def build_api() -> FastAPI:
    api = FastAPI(openapi_url=None)
    # A web page cannot reach a loopback server by pointing its own host name at it.
    api.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])

    @api.exception_handler(Pa3Error)
    async def refuse(_: Request, error: Pa3Error) -> JSONResponse:
        return JSONResponse({"error": str(error)}, status_code=422)

    @api.exception_handler(RoutingError)
    async def fail(_: Request, error: RoutingError) -> JSONResponse:
        return JSONResponse({"error": error.detail}, status_code=error.status_code)

    return api


async def _body(request: Request) -> object:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"the body is larger than {MAX_BODY_BYTES} bytes")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise HTTPException(400, "the body is not valid JSON") from None


api = build_api()


@serve.deployment(name="ingress", max_ongoing_requests=100)
@serve.ingress(api)
class Ingress:
    async def __init__(  # type: ignore[misc]
        self,
        card: Card,
        name: str,
        response: DeploymentHandle,
        personality: DeploymentHandle | None,
    ) -> None:
        self.card, self.name = card, name
        self.write_reply, self.read_traits = response, personality
        replica_port.keep_on_node_address()
        for model in filter(None, (response, personality)):
            await model.loaded.remote()

    @api.get("/healthz")
    async def health(self) -> JSONResponse:
        traits = self.card.traits.labels
        about = {"uses_trait": bool(traits), "traits": traits, "speakers": self.card.speakers}
        return JSONResponse({"status": "ok", "model": self.name, **about})

    @api.post("/v1/personality")
    async def personality(self, request: Request) -> JSONResponse:
        task = check(validate(PersonalityRequest, await _body(request)), self.card)
        return JSONResponse(await self._personality(task))

    @api.post("/v1/respond")
    async def respond(self, request: Request) -> JSONResponse:
        task = check(validate(RespondRequest, await _body(request)), self.card)
        personality = await self._personality(task)
        text = await self.write_reply.remote(task, personality["trait"])
        return JSONResponse({"text": text, **personality})

    async def _personality(self, task: Task) -> Personality:
        traits = await self.read_traits.remote(task) if self.read_traits else {}
        return task.personality(traits, self.name)
